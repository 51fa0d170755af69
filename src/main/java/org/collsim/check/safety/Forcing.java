package org.collsim.check.safety;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.Call;
import org.collsim.select.CallTree;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selection.OtherComponent;
import org.collsim.select.Selector;

/** The MCA parameters with which a call gets something else. Each answer is tried on the call before it is given. */
public final class Forcing {
    private Forcing() {}

    /** What gives tuned a call that han takes: for its collective alone where that works, else han switched off. */
    public static Optional<Map<String, String>> toTuned(Configuration configuration, Call call) {
        String tuned = "" + HanLevel.modules(configuration.release()).indexOf("tuned");
        return Stream.of(
                        Map.of(HanParameters.moduleName(call.collective(), HanLevel.GLOBAL_COMMUNICATOR), tuned),
                        Map.of("coll", configuration.withoutHan().parameters().text("coll")))
                .filter(values -> {
                    CallTree then = CallTree.of(Selector.of(configuration.with(values)), call);
                    return then.selection().isBy(Component.TUNED)
                            && then.failure().isEmpty();
                })
                .findFirst();
    }

    /** As {@code --mca name value}, quoted for a shell. */
    public static String options(Map<String, String> parameters) {
        StringJoiner words = new StringJoiner(" ");
        parameters.forEach((name, value) ->
                words.add("--mca " + name + " " + (value.matches("\\^[\\w,]+") ? value : Words.shellQuote(value))));
        return words.toString();
    }

    /** For a call that goes to a component which collsim does not model: the setting that takes that out, and what runs then. */
    public static Optional<String> withoutComponent(Configuration configuration, Call call) {
        Map<String, String> off = new LinkedHashMap<>();
        CallTree tree = CallTree.of(Selector.of(configuration), call);
        while (tree.selection() instanceof OtherComponent other
                && other.by().declines().isPresent()
                && off.put(other.by().switchName(), other.by().isVendors() ? "0" : "-1") == null) {
            tree = CallTree.of(Selector.of(configuration.with(off)), call);
        }
        Selection then = tree.selection();
        return off.isEmpty()
                ? Optional.empty()
                : Optional.of("with " + options(off) + ", " + then.component() + " runs "
                        + then.algorithm()
                                .map(each -> each.describe(configuration.release()))
                                .orElse("the call") + ", and the outcome is " + Words.list(tree.outcomes(), "or"));
    }
}
