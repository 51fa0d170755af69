package org.collsim.check.search;

import static org.collsim.check.Code.PARAMETER_OVERRIDDEN;
import static org.collsim.check.Code.PARAMETER_UNKNOWN;
import static org.collsim.check.Code.PARAMETER_UNUSED;
import static org.collsim.check.Code.PARAMETER_VALUE_REJECTED;
import static org.collsim.check.Severity.WARNING;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.check.Code;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.release.trait.SelectionTrait;

/** Parameters that Open MPI does not know, does not take as written, or does not use. */
final class ParameterCheck {
    private ParameterCheck() {}

    static void run(CheckContext context) {
        Parameters parameters = context.configuration.parameters();
        for (ParameterProblem problem : ParameterProblem.findAll(parameters)) {
            Code code = switch (problem.kind()) {
                case UNKNOWN_NAME -> PARAMETER_UNKNOWN;
                case REJECTED_VALUE -> PARAMETER_VALUE_REJECTED;
                case OVERRIDDEN -> PARAMETER_OVERRIDDEN;
            };
            context.report(code, WARNING, Location.of(problem.setting()), problem.message(), problem.remedy());
        }
        for (Setting setting : parameters.settings()) {
            if (setting.isExplicit()
                    && setting.name().startsWith("coll_")
                    && parameters.find(setting.name()).filter(setting::equals).isPresent()) {
                whyUnused(context, setting.name())
                        .ifPresent(why -> context.report(
                                PARAMETER_UNUSED,
                                WARNING,
                                Location.of(setting),
                                setting.name() + " has no effect: " + why,
                                "remove it"));
            }
        }
    }

    private static Optional<String> whyUnused(CheckContext context, String name) {
        Release release = context.release;
        if (name.equals("coll_cuda_disable_cuda_coll")) {
            return Optional.of("Open MPI never reads it; --mca coll ^cuda takes the component out");
        }
        if (name.matches("coll_han_\\w+_dynamic_int(ra|er)_node_module")
                && release.has(HanTrait.HAS_HAN)
                && !release.has(HanTrait.SELECTS_AT_EACH_LEVEL)) {
            return Optional.of("before 5.0, han's selector does not act within or across nodes");
        }
        if (name.matches(".*_(msg|min_procs)") && release.has(SelectionTrait.BANDED_FIXED_DECISIONS)) {
            return ifKnown(release, name, "from 4.1 the fixed decisions no longer read it");
        }
        Matcher parts = Pattern.compile("coll_tuned_(\\w+)_algorithm_(segmentsize|\\w+_fanout|max_requests)")
                .matcher(name);
        Collective collective =
                parts.matches() ? Collective.find(parts.group(1)).orElse(null) : null;
        if (collective == null
                || List.of(TunedParameters.ALLTOALL_REQUESTS, TunedParameters.SCATTER_REQUESTS)
                        .contains(name)) {
            return Optional.empty();
        }
        TunedAlgorithm forced = TunedAlgorithm.byId(
                        release, collective, context.configuration.tuned().forcedId(collective))
                .orElse(null);
        if (forced == null) {
            return ifKnown(
                    release, name, "it reaches only a forced algorithm, and none is forced; a rule has its own column");
        }
        Knob knob =
                name.endsWith("fanout") ? Knob.FANOUT : name.endsWith("size") ? Knob.SEGMENT_SIZE : Knob.MAX_REQUESTS;
        boolean used = forced.takesFromRule(knob, release)
                && (knob != Knob.FANOUT || parts.group(2).equals(TunedParameters.fanoutKind(collective)));
        return used ? Optional.empty() : ifKnown(release, name, forced.nameIn(release) + " does not read it");
    }

    /** An unknown name has a finding of its own. */
    private static Optional<String> ifKnown(Release release, String name, String why) {
        return TunedParameters.names(release).contains(name) ? Optional.of(why) : Optional.empty();
    }
}
