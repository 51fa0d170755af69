package org.collsim.mca;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/** A {@code coll_tuned_*} setting that Open MPI will not take as it was meant. */
public record ParameterProblem(ProblemKind kind, Setting setting, String message, String remedy) {

    /** What happens to the setting. */
    public enum ProblemKind {
        UNKNOWN_NAME,
        REJECTED_VALUE,
        OVERRIDDEN
    }

    /** The problems in the order of the settings. */
    public static List<ParameterProblem> findAll(Parameters parameters) {
        List<ParameterProblem> problems = new ArrayList<>();
        Set<String> known = new HashSet<>();
        for (Setting setting : parameters.settings()) {
            if (!setting.isExplicit() || !looksLikeTuned(setting.name())) {
                continue;
            }
            if (known.isEmpty()) {
                known.addAll(TunedParameters.names(parameters.release()));
            }
            Setting winner = parameters.find(setting.name()).orElseThrow();
            if (!known.contains(setting.name())) {
                problems.add(unknown(parameters.release(), setting));
            } else if (!winner.value().equals(setting.value())) {
                problems.add(new ParameterProblem(
                        ProblemKind.OVERRIDDEN,
                        setting,
                        setting.name() + " = " + setting.value() + " loses to " + winner.value() + " from "
                                + winner.place(),
                        "remove one of the two"));
            } else if (winner.equals(setting)) {
                misread(parameters.release(), setting).ifPresent(problems::add);
            }
        }
        return problems;
    }

    private static boolean looksLikeTuned(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace('-', '_');
        return plain.startsWith(TunedParameters.PREFIX)
                || (plain.matches("(ompi_mca_)?(col+_?)?tun+ed?_.*|coll_\\w*(dynamic_rule|_algorithm)\\w*")
                        && !plain.matches("coll_(han|adapt|libnbc|acoll|ucc|hcoll|xhc|basic|base|sm)_.*"));
    }

    private static ParameterProblem unknown(Release release, Setting setting) {
        String name = setting.name();
        Optional<Release> elsewhere = Release.all().stream()
                .filter(other -> TunedParameters.names(other).contains(name))
                .findFirst();
        String remedy = elsewhere
                .map(other -> "Open MPI " + other + " has it")
                .or(() -> Words.closest(name.replaceFirst("(?i)^ompi_mca_", ""), TunedParameters.names(release))
                        .map(best -> "did you mean " + best + "?"))
                .orElse("'ompi_info --param coll tuned --level 9' lists the names");
        return new ParameterProblem(
                ProblemKind.UNKNOWN_NAME,
                setting,
                "Open MPI " + release + " has no parameter " + name + " and ignores it",
                remedy);
    }

    private static Optional<ParameterProblem> misread(Release release, Setting setting) {
        String value = setting.value();
        String start = setting.name() + " = " + value;
        boolean plainIntegers = release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS);
        if (setting.name().equals(TunedParameters.RULES_FILENAME)) {
            return problemIf(
                    value.matches("[\"'].*|.*\\s#.*"),
                    setting,
                    start + ": quotes and comments become part of the name",
                    "write the path alone");
        }
        if (setting.name().equals(TunedParameters.USE_DYNAMIC_RULES)) {
            return problemIf(
                    ValueSyntax.flag(release, value).isEmpty() || (plainIntegers && !value.matches("\\d+")),
                    setting,
                    start + " is not a boolean to Open MPI " + release + ", so dynamic rules stay off",
                    "write 1, with no quotes or comment");
        }
        for (Collective collective : Collective.values()) {
            if (setting.name().equals(TunedParameters.algorithmName(collective))) {
                List<String> names = TunedParameters.enumerators(release, collective);
                return problemIf(
                        ValueSyntax.enumerator(release, value, names).isEmpty()
                                || (plainIntegers && !value.matches("-?\\d+")),
                        setting,
                        start + " is not an algorithm to Open MPI " + release + ", so nothing is forced",
                        "write an id from 1 to " + (names.size() - 1)
                                + (plainIntegers ? "" : " or a name" + Words.suggestion(value, names)));
            }
        }
        if (ValueSyntax.integer(release, value).isEmpty()) {
            return problemIf(
                    true, setting, start + " does not fit 32 bits, so the default stays", "write a smaller number");
        }
        String clear =
                "(?i)[-+]?(0x[0-9a-f]+|[1-9]\\d*|0+[0-7]?)" + (plainIntegers ? "" : "([kmg]i?b?)?") + "(\\s+#.*)?";
        return problemIf(
                !value.matches(clear),
                setting,
                start + " is read as " + ValueSyntax.size(release, value),
                "write a whole decimal number, with no quotes");
    }

    private static Optional<ParameterProblem> problemIf(boolean holds, Setting setting, String message, String remedy) {
        return holds
                ? Optional.of(new ParameterProblem(ProblemKind.REJECTED_VALUE, setting, message, remedy))
                : Optional.empty();
    }
}
