package org.collsim.select;

import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.SCAN;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.Matching;
import org.collsim.select.Decision.ByLayout;
import org.collsim.select.Decision.StalePointer;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Selection.OutOfRange;
import org.jspecify.annotations.Nullable;

/** Puts tuned's own steps in a release's order: the gate, then the rule file, the forced algorithm and the table. */
final class TunedSteps {
    private TunedSteps() {}

    /** @param declined what serves the call where tuned does not offer this collective */
    static Decision compile(Configuration configuration, Collective collective, Decision declined) {
        Release release = configuration.release();
        TunedParameters tuned = configuration.tuned();
        if (TunedAlgorithm.of(release, collective).isEmpty()) {
            return declined;
        }
        Decision fixed = FixedTable.compile(tuned, collective);
        // Tuned offers the scans only to a communicator that has a block or a forced algorithm for them.
        Decision untouched = collective == SCAN || collective == EXSCAN ? declined : fixed;
        if (!tuned.useDynamicRules()) {
            return untouched;
        }
        Decision forced = forced(tuned, collective);
        if (forced != null && release.has(SelectionTrait.FORCED_BEATS_RULES)) {
            return forced;
        }
        Decision noBlock = forced != null ? forced : untouched;
        RuleFile file = configuration.rules().filter(RuleFile::loads).orElse(null);
        if (file == null) {
            return release.has(SelectionTrait.STALE_RULE_POINTER) ? new StalePointer(noBlock) : noBlock;
        }
        Section section = file.section(collective).orElse(null);
        if (section == null) {
            return noBlock;
        }
        List<Block> blocks = section.blocks();
        Decision[] byBlock = new Decision[blocks.size()];
        boolean layoutMatters = false;
        for (int i = 0; i < byBlock.length; i++) {
            byBlock[i] = new RuleLookup(file, blocks.get(i), collective, tuned, forced != null ? forced : fixed);
            layoutMatters |= blocks.get(i).distribution() != Distribution.ANY;
        }
        Function<Distribution, Decision> lookup =
                actual -> new BlockLookup(Matching.blocks(file, section, actual), byBlock, noBlock);
        Decision any = lookup.apply(Distribution.ANY);
        return !layoutMatters
                ? any
                : new ByLayout(
                        NodeTest.SEVERAL_NODES,
                        configuration.layout(),
                        new ByLayout(
                                NodeTest.CREATED_WITH_ONE_RANK_A_NODE,
                                configuration.layout(),
                                lookup.apply(Distribution.ONE_PER_NODE),
                                any),
                        lookup.apply(Distribution.SINGLE_NODE));
    }

    private static @Nullable Decision forced(TunedParameters tuned, Collective collective) {
        int id = tuned.forcedId(collective);
        if (id == 0) {
            return null;
        }
        Origin origin = new Forced(tuned.parameters()
                .find(TunedParameters.algorithmName(collective))
                .orElseThrow());
        Optional<TunedAlgorithm> algorithm =
                TunedAlgorithm.byId(tuned.parameters().release(), collective, id);
        return new Decision.Leaf(
                algorithm.isPresent()
                        ? new Selection.Tuned(tuned.forcedChoice(algorithm.get()), origin)
                        : new OutOfRange(id, origin));
    }
}
