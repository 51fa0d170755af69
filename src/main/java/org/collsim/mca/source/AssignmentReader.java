package org.collsim.mca.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.collsim.io.InputException;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.Caveat.CaveatKind;

/** Reads {@code name = value} and {@code --mca name value} lines, and lists of variables, as {@code env} prints them. */
final class AssignmentReader {
    private static final String QUOTED = "(?:\"([^\"]*)\"|'([^']*)'|(\\S*))";
    private static final Pattern ASSIGNMENT = Pattern.compile("([\\w.-]++)\\s*+=\\s*+(.*)", Pattern.DOTALL);
    private static final Pattern OPTION =
            Pattern.compile("(?<!\\S)(?:--?mca\\s++|-x\\s++OMPI_MCA_)([\\w.-]++)(?:=|\\s++)" + QUOTED);
    private static final Pattern VARIABLE = Pattern.compile("(?:export\\s++|declare -x )?OMPI_MCA_(\\w++)=" + QUOTED);

    private final String name;
    private final Source source;
    private final boolean readByOpenMpi;

    private final List<Setting> settings = new ArrayList<>();
    private final List<Caveat> caveats = new ArrayList<>();
    private int number;
    private int firstAssignment;

    /** @param readByOpenMpi whether Open MPI itself opens this file, and so takes no variables from it */
    AssignmentReader(String name, Source source, boolean readByOpenMpi) {
        this.name = name;
        this.source = source;
        this.readByOpenMpi = readByOpenMpi;
    }

    ParameterFile read(String text) {
        int firstStrayLine = 0;
        boolean inComment = false;
        for (String raw : (Iterable<String>) text.lines()::iterator) {
            number++;
            String line = raw.replace('\u00a0', ' ').strip();
            if (inComment || line.startsWith("/*")) {
                inComment = !line.contains("*/");
            } else if (!line.matches("(?s)|(#|//|--[ -]).*") && !line(line)) {
                if (line.matches("(?i)(coll|btl|pml)(_\\w++)?([\\s:,;].*)?")) {
                    throw InputException.at(name, number, "expected name = value");
                }
                firstStrayLine = firstStrayLine == 0 ? number : firstStrayLine;
            }
        }
        boolean ofModule = text.contains("LOADEDMODULES=");
        if (settings.isEmpty() && firstStrayLine > 0 && !ofModule && !readByOpenMpi) {
            throw InputException.at(
                    name,
                    firstStrayLine,
                    "no MCA parameters here; expected name = value lines, a job script, a module, or the output of"
                            + " ompi_info or mpi_show_mca_params");
        }
        return new ParameterFile(
                name,
                List.copyOf(settings),
                ofModule ? ReleaseClues.versionIn(text).or(() -> ReleaseClues.versionIn(name)) : Optional.empty(),
                text.contains("\r\n") ? firstAssignment : 0,
                List.copyOf(caveats));
    }

    /** False if the line sets nothing. */
    private boolean line(String line) {
        Matcher variable = VARIABLE.matcher(line);

        Matcher assignment = ASSIGNMENT.matcher(line);
        if (variable.lookingAt()) {
            variable(variable.group(1), value(variable));

        } else if (assignment.matches()) {
            // The output of env has other variables, whose names are in capitals.
            if (!assignment.group(1).matches("(?!COLL|BTL|PML)[A-Z_][A-Z\\d_]*")) {
                settings.add(new Setting(assignment.group(1), assignment.group(2), source, name, number));
                firstAssignment = firstAssignment == 0 ? number : firstAssignment;
            }
        } else {
            int before = settings.size();
            for (Matcher option = OPTION.matcher(line); option.find(); ) {
                Source kind = option.group().startsWith("-x") ? Source.ENVIRONMENT : source;
                settings.add(new Setting(option.group(1), value(option), kind, name, number));
            }
            return settings.size() > before;
        }
        return true;
    }

    private void variable(String parameter, String value) {
        Setting setting = new Setting(parameter, value, Source.ENVIRONMENT, name, number);
        if (readByOpenMpi) {
            caveats.add(Caveat.of(
                    CaveatKind.INEFFECTIVE,
                    setting,
                    "Open MPI takes no variables from this file, so " + parameter + " is not set",
                    "write " + parameter + "=" + value));
        } else {
            settings.add(setting);
        }
    }

    /** The value in groups 2 to 4, without its quotes. */
    private static String value(Matcher match) {
        return ObjectUtils.firstNonNull(match.group(2), match.group(3), match.group(4));
    }
}
