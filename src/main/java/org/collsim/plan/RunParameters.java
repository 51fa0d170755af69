package org.collsim.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.timings.TimedChoice;

/**
 * The parameters with which a run times what it is named for. A site's files may set anything, also where the plan was
 * not told of them, so each run states all that its choice depends on.
 */
final class RunParameters {
    static final String COMPONENTS = "coll";

    /** What selects an algorithm in place of the release's own decision, or gives a forced one its arguments. */
    private static final Pattern SELECTS = Pattern.compile("coll_tuned_(use_dynamic_rules|dynamic_rules_filename"
            + "|\\w+_algorithm(_segmentsize|_tree_fanout|_chain_fanout)?)"
            + "|coll_han_(use_\\w+|dynamic_rules_filename|reproducible|\\w+_(module|segsize))");

    private static final Map<String, String> NO_VENDOR =
            new TreeMap<>(Map.of("coll_hcoll_enable", "0", "coll_ucc_enable", "0"));

    private final Configuration site;
    private final Configuration own;
    private final Configuration untouched;

    /** The site's own choices that every run gets. */
    final Map<String, String> common = new LinkedHashMap<>();

    RunParameters(Configuration site, List<String> notes) {
        this.site = site.withoutRules();
        List<Setting> kept = new ArrayList<>(this.site.parameters().settings());
        kept.removeIf(setting -> SELECTS.matcher(setting.name()).matches());
        own = this.site.withParameters(Parameters.of(site.release(), kept));
        untouched = own.with(NO_VENDOR);
        untouched.parameters().chosen().forEach(setting -> common.put(setting.name(), setting.value()));
        List<String> overridden = this.site.parameters().chosen().stream()
                .map(Setting::name)
                .filter(SELECTS.asMatchPredicate())
                .toList();
        if (!overridden.isEmpty()) {
            notes.add(
                    "the runs choose their algorithms themselves, so they do not get " + Words.list(overridden, "or"));
        }
    }

    /** The site as the runs of the default have it. */
    Configuration untouched() {
        return untouched;
    }

    /** Hcoll or UCC, if the site gives it that call today. */
    Optional<TimedChoice> installed(Call call) {
        return Selector.of(own).select(call).vendor().map(TimedChoice::of);
    }

    Map<String, String> of(Task task, TimedChoice candidate) {
        Collective collective = task.collective();
        Layout layout = site.layout();
        boolean meetsHan = (!layout.isKnown() || task.nodes() > 1) && untouched.hanIsOn();
        Map<String, String> parameters = new LinkedHashMap<>(common);
        Choice choice = candidate.choice();
        parameters.put(TunedParameters.USE_DYNAMIC_RULES, choice == null ? "0" : "1");
        if (candidate.vendor() != null) {
            parameters.put(candidate.vendor().switchName(), "1");
        } else if (choice != null) {
            force(choice, parameters);
            if (meetsHan) {
                parameters.put(COMPONENTS, untouched.withoutHan().parameters().text(COMPONENTS));
            }
        } else if (meetsHan && !HanAlgorithm.of(site.release(), collective).isEmpty()) {
            HanParameters han = untouched.han();
            parameters.put(HanParameters.USE_FILE, "0");
            parameters.put(HanParameters.REPRODUCIBLE, "0");
            for (HanLevel level : HanLevel.values()) {
                String name = HanParameters.moduleName(collective, level);
                parameters.put(name, "" + HanLevel.modules(site.release()).indexOf(han.module(collective, level)));
            }
            for (String side : List.of("low", "up")) {
                String name = HanParameters.sideName(collective, side);
                site.parameters().find(name).ifPresent(_ -> parameters.put(name, "0"));
            }
            parameters.putAll(
                    han.forcing(requireNonNullElse(candidate.han(), han.choice(collective, han.usual(collective)))));
        }
        return parameters;
    }

    private void force(Choice choice, Map<String, String> parameters) {

        parameters.put(TunedParameters.PREFIX + "priority", "100");
        parameters.put(TunedParameters.RULES_FILENAME, "");
        for (Collective other : Collective.values()) {
            if (site.tuned().forcedId(other) != 0) {
                parameters.put(TunedParameters.algorithmName(other), "0");
            }
        }
        parameters.putAll(
                TunedParameters.forcing(choice, knob -> choice.algorithm().takes(knob, site.release())));
    }

    /** Refuses a site on which tuned cannot be made to run: one that excludes it, or overrides its parameters. */
    void requireObeyed(Task task) {
        TimedChoice forced = task.candidates().get(1);
        Selection selection = Selector.of(site.with(of(task, forced)))
                .select(Call.of(task.collective(), task.ranks(), 1, Float.BYTES));
        if (!selection.tunedId().map(String::valueOf).equals(Optional.of(forced.id()))) {
            throw new InputException("with these parameters, a run that forces " + task.collective() + " "
                    + forced.describe(site.release()) + " would not time it (it selects: "
                    + selection.describe(site.release())
                    + "); collsim check shows why");
        }
    }
}
