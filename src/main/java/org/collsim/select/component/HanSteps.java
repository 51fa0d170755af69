package org.collsim.select.component;

import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.SelectionTrait;
import org.collsim.select.Condition;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;

/** Which calls han keeps. */
final class HanSteps {
    /** By this number, han can be told to hand a collective to tuned on the whole communicator. */
    private static final String ID_OF_TUNED = "3";

    private HanSteps() {}

    static Decision compile(
            Configuration configuration, Collective collective, Selection.Elsewhere han, Decision previous) {
        boolean exchange = collective == Collective.ALLTOALL || collective == Collective.ALLTOALLV;
        String module =
                configuration.parameters().text("coll_han_" + collective + "_dynamic_global_communicator_module");
        if (module.equals(ID_OF_TUNED)
                || (exchange && !configuration.release().has(SelectionTrait.HAN_TAKES_ALLTOALL))) {
            return previous;
        }
        Layout layout = configuration.layout();
        Decision taken = new Decision.Leaf(han);
        if (collective.isReduction()) {
            taken = new Decision.Branch(Condition.NON_COMMUTATIVE, previous, taken);
        }
        if (collective != Collective.ALLREDUCE && collective != Collective.BARRIER) {
            taken = new Decision.ByLayout(Placement.EVEN_NODES, layout, taken, previous);
        }
        taken = new Decision.ByLayout(Placement.ONE_RANK_A_NODE, layout, previous, taken);
        return new Decision.ByLayout(Placement.SEVERAL_NODES, layout, taken, previous);
    }
}
