package org.collsim.site.shell;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.collsim.mca.Setting;
import org.jspecify.annotations.Nullable;

/**
 * The variables at one point of a script. One that is absent comes from the caller, and so is unknown. The arguments
 * are the array {@code @}. A file that the script writes is a variable whose name starts with {@code >}, a function one that starts with
 * {@code (}, and an option one such as {@code -e}.
 */
public final class ShellState {
    /** @param elements by index; a plain variable has only 0, and one that was unset has none */
    public record ShellVariable(
            Map<String, String> elements, boolean exported, boolean associative, String file, int line) {
        static final ShellVariable UNSET = new ShellVariable(Map.of(), false, false, "", 0);

        public @Nullable String value() {
            return elements.get("0");
        }

        /** Its value, or an empty text. */
        public String text() {
            return elements.getOrDefault("0", "");
        }

        ShellVariable exported(boolean now) {
            return new ShellVariable(elements, now, associative, file, line);
        }
    }

    /** The jump that the script has begun and not yet landed from. */
    enum Jump {
        NONE,
        CONTINUE,
        BREAK,
        RETURN,
        EXIT
    }

    final Map<String, ShellVariable> variables;
    Jump jump = Jump.NONE;

    ShellState(Map<String, ShellVariable> variables) {
        this.variables = new LinkedHashMap<>(variables);
    }

    ShellVariable variable(String name) {
        return variables.getOrDefault(name, ShellVariable.UNSET);
    }

    /** Forgets what differs on another way to the same point. */
    void merge(ShellState other) {
        Set<String> names = new LinkedHashSet<>(variables.keySet());
        names.addAll(other.variables.keySet());
        for (String name : names) {
            ShellVariable own = variable(name);
            ShellVariable rival = other.variable(name);
            ShellVariable later = own.line >= rival.line ? own : rival;
            if (!own.elements.equals(rival.elements) || own.exported != rival.exported) {
                Map<String, String> elements = new LinkedHashMap<>();
                for (String key : (own.elements.size() > rival.elements.size() ? own : rival).elements.keySet()) {
                    String value = own.elements.getOrDefault(key, "");
                    boolean same = value.equals(rival.elements.get(key)) && own.exported == rival.exported;
                    elements.put(
                            key,
                            same
                                    ? value
                                    : sharedWords(value, rival.elements.getOrDefault(key, "")) + Setting.UNKNOWN + "$"
                                            + name);
                }
                variables.put(
                        name,
                        new ShellVariable(
                                elements, own.exported || rival.exported, later.associative, later.file, later.line));
            } else if (!variables.containsKey(name) || !other.variables.containsKey(name)) {
                variables.remove(name);
            }
        }
    }

    /** The leading words that both values share, such as options that were collected before an if. */
    private static String sharedWords(String first, String second) {
        String padded = first + " ";
        int differs = Arrays.mismatch(padded.toCharArray(), (second + " ").toCharArray());
        return differs < 0 || !first.contains(" ") ? "" : padded.substring(0, padded.lastIndexOf(' ', differs - 1) + 1);
    }

    Set<String> unknownNames() {
        Set<String> names = new HashSet<>(variables.keySet());
        names.removeIf(name -> variable(name).elements.values().stream().allMatch(ShellWord::isKnown));
        return names;
    }
}
