package org.collsim.mca.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.text.Words;
import org.collsim.mca.ParameterNames;
import org.collsim.mca.ParameterNames.ValueKind;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** A {@code coll_*} setting that Open MPI will not take as it was meant. */
public record ParameterProblem(ProblemKind kind, Setting setting, String message, String remedy) {
    /** A hint searches every release, which a file of nonsense is not worth. */
    private static final int MOST_HINTS = 50;

    /** What happens to the setting. */
    public enum ProblemKind {
        UNKNOWN_NAME,
        REJECTED_VALUE,
        OVERRIDDEN
    }

    /** The problems in the order of the settings. */
    public static List<ParameterProblem> findAll(Parameters parameters) {
        List<ParameterProblem> problems = new ArrayList<>();
        ParameterNames names = null;
        for (Setting setting : parameters.settings()) {
            String name = setting.name();
            if (!setting.isExplicit() || !looksCollective(name)) {
                continue;
            }
            names = names == null ? new ParameterNames(parameters) : names;
            Setting winner = parameters.find(name).orElseThrow();
            if (!names.has(name)) {
                problems.add(new ParameterProblem(
                        ProblemKind.UNKNOWN_NAME,
                        setting,
                        "Open MPI " + parameters.release() + " has no parameter " + name + " and ignores it",
                        problems.size() < MOST_HINTS ? names.hint(name) : "remove it"));
            } else if (winner.equals(setting)) {
                misread(parameters.release(), names, setting).ifPresent(problems::add);
            } else if (!winner.value().equals(setting.value()) && name.startsWith(TunedParameters.PREFIX)) {
                problems.add(new ParameterProblem(
                        ProblemKind.OVERRIDDEN,
                        setting,
                        name + " = " + setting.value() + " loses to " + winner.value() + " from " + winner.place(),
                        "remove one of the two"));
            }
        }
        return problems;
    }

    private static boolean looksCollective(String name) {
        return name.toLowerCase(Locale.ROOT)
                .replace('-', '_')
                .matches("(ompi_)?(mca_)?(col+_|(col+)?(tun+ed?|han|hcoll)_).*");
    }

    private static Optional<ParameterProblem> misread(Release release, ParameterNames known, Setting setting) {
        String name = setting.name();
        String value = setting.value();

        boolean plainIntegers = release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS);
        List<String> names = known.enumerators(name);
        if (known.kind(name) == ValueKind.TEXT) {
            return problemIf(
                    name.endsWith("_filename") && value.matches("[\"'].*|.*\\s#.*"),
                    setting,
                    ": quotes and comments become part of the name",
                    "write the path alone");
        }
        if (known.kind(name) == ValueKind.BOOLEAN) {
            return problemIf(
                    ValueSyntax.flag(release, value).isEmpty() || (plainIntegers && !value.matches("\\d+")),
                    setting,
                    " is not a boolean to Open MPI " + release + ", so "
                            + (name.equals(TunedParameters.USE_DYNAMIC_RULES)
                                    ? "dynamic rules stay off"
                                    : "the default stays"),
                    "write 1, with no quotes or comment");
        }
        if (!names.isEmpty()) {
            return problemIf(
                    ValueSyntax.enumerator(release, value, names).isEmpty()
                            || (plainIntegers && !value.matches("-?\\d+")),
                    setting,
                    " is not an algorithm to Open MPI " + release + ", so nothing is forced",
                    "write an id from 1 to " + (names.size() - 1)
                            + (plainIntegers ? "" : " or a name" + Words.suggestion(value, names)));
        }
        List<String> modules = HanLevel.modules(release);
        if (name.matches("coll_han_.*_dynamic_.*_module") && !value.matches("[0-" + (modules.size() - 1) + "]")) {
            return problemIf(
                    true,
                    setting,
                    " is not the id of a component",
                    "write an id from 0 to " + (modules.size() - 1) + ", for " + Words.list(modules, "or"));
        }
        if (ValueSyntax.integer(release, value).isEmpty()) {
            return problemIf(true, setting, " does not fit 32 bits, so the default stays", "write a smaller number");
        }
        String clear =
                "(?i)[-+]?(0x[0-9a-f]+|[1-9]\\d*|0+[0-7]?)" + (plainIntegers ? "" : "([kmg]i?b?)?") + "(\\s+#.*)?";
        return problemIf(
                !value.matches(clear),
                setting,
                " is read as " + ValueSyntax.size(release, value),
                "write a whole decimal number, with no quotes");
    }

    private static Optional<ParameterProblem> problemIf(
            boolean holds, Setting setting, String consequence, String remedy) {
        return holds
                ? Optional.of(new ParameterProblem(
                        ProblemKind.REJECTED_VALUE,
                        setting,
                        setting.name() + " = " + setting.value() + consequence,
                        remedy))
                : Optional.empty();
    }
}
