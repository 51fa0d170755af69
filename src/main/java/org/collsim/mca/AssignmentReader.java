package org.collsim.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.InputException;

/** Reads {@code name = value} and {@code --mca name value} lines, and {@code export OMPI_MCA_name=value}. */
final class AssignmentReader {
    private static final String QUOTED = "(?:\"([^\"]*)\"|'([^']*)'|(\\S*))";
    private static final Pattern ASSIGNMENT = Pattern.compile("([\\w.-]++)\\s*+=\\s*+(.*)", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("(?<!\\S)--?mca\\s++([\\w.-]++)\\s++" + QUOTED);
    private static final Pattern VARIABLE = Pattern.compile("(?:export\\s++|-x\\s++)?OMPI_MCA_(\\w++)=" + QUOTED);

    private AssignmentReader() {}

    static ParameterFile read(String name, String text, Setting.Source source) {
        List<Setting> settings = new ArrayList<>();
        int number = 0;
        int crlfLine = 0;
        int firstStrayLine = 0;
        boolean crlf = text.contains("\r\n");
        boolean inComment = false;
        for (String raw : (Iterable<String>) text.lines()::iterator) {
            number++;
            String line = raw.replace('\u00a0', ' ').strip();
            if (inComment || line.startsWith("/*")) {
                inComment = !line.contains("*/");
                continue;
            }
            if (line.isEmpty() || line.startsWith("#") || line.startsWith("//")) {
                continue;
            }
            Matcher variable = VARIABLE.matcher(line);
            Matcher assignment = ASSIGNMENT.matcher(line);
            int before = settings.size();
            if (variable.lookingAt()) {
                settings.add(new Setting(variable.group(1), value(variable), Setting.Source.ENVIRONMENT, name, number));
            } else if (assignment.matches()) {
                settings.add(new Setting(assignment.group(1), assignment.group(2), source, name, number));
                crlfLine = crlf && crlfLine == 0 ? number : crlfLine;
            } else {
                for (Matcher option = OPTION.matcher(line); option.find(); ) {
                    settings.add(new Setting(option.group(1), value(option), source, name, number));
                }
            }
            if (settings.size() == before) {
                if (line.matches("(?i)(coll|btl|pml)(_\\w++)?([\\s:,;].*)?")) {
                    throw InputException.at(name, number, "expected name = value");
                }
                firstStrayLine = firstStrayLine == 0 ? number : firstStrayLine;
            }
        }
        if (settings.isEmpty() && firstStrayLine > 0) {
            throw InputException.at(
                    name,
                    firstStrayLine,
                    "no MCA parameters here; expected name = value lines, or the output of ompi_info or"
                            + " mpi_show_mca_params");
        }
        return new ParameterFile(name, List.copyOf(settings), Optional.empty(), crlfLine);
    }

    /** The value in groups 2 to 4, without its quotes. */
    private static String value(Matcher match) {
        return match.group(2) != null ? match.group(2) : match.group(3) != null ? match.group(3) : match.group(4);
    }
}
