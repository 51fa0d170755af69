package org.collsim.site.shell;

import static java.util.Objects.requireNonNullElse;
import static org.collsim.site.shell.ShellWord.unknown;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.collsim.mca.Setting;
import org.collsim.site.shell.ShellState.ShellVariable;

/** Turns words as they are written into a command's arguments. */
final class Expansion {
    private static final Pattern BRACES =
            Pattern.compile("(?<!\\$)\\{(?:([^{},]*?)\\.\\.([^{},]*+)|([^{},]*+,[^{}]*+))}");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+|[\\d@*#?$!-]");
    private static final Pattern BRACED =
            Pattern.compile("(?s)([#!]?)(\\w++|[@*])(?:\\[([^]]*+)])?(:?[-=+?]|##?|%%?)?(.*)");
    private static final String UNKNOWN_OUTPUT = Setting.UNKNOWN + "$(...)";

    /** Matching a pattern at each place of a longer value would take too long. */
    private static final int MAX_MATCHED_CHARS = 1000;

    private final Shell shell;

    /** The fields that one word has given so far. */
    private static final class SplitWords {
        final List<String> done = new ArrayList<>();
        final StringBuilder current = new StringBuilder();
        final boolean splits;
        boolean started;

        SplitWords(boolean splits) {
            this.splits = splits;
        }

        void add(String text) {
            current.append(text);
            started = true;
        }

        void end() {
            if (!splits) {
                current.append(' ');
            } else if (started) {
                done.add(current.toString());
                current.setLength(0);
                started = false;
            }
        }
    }

    Expansion(Shell shell) {
        this.shell = shell;
    }

    List<ShellWord> fields(List<ShellWord> words) {
        List<ShellWord> all = new ArrayList<>();
        for (ShellWord word : words) {
            for (String text : braces(word.text())) {
                SplitWords fields = new SplitWords(true);
                expand(word.with(text), false, fields);
                fields.end();
                fields.done.forEach(field -> all.add(word.with(field)));
            }
        }
        return all;
    }

    /** With no splitting, as on the right of an assignment. */
    String whole(ShellWord word) {
        return unsplit(word, false);
    }

    /** A pattern, which is unknown if it has quotes as well as wildcards. */
    String pattern(ShellWord word) {
        String pattern = whole(word);
        boolean quotedWildcard = pattern.matches("(?s).*[*?].*") && word.text().matches("(?s).*[\"'\\\\].*");
        return quotedWildcard ? Setting.UNKNOWN + pattern : pattern;
    }

    /** @param quoted whether it is read as within double quotes */
    String unsplit(ShellWord word, boolean quoted) {
        SplitWords fields = new SplitWords(false);
        expand(word, quoted, fields);
        return fields.current.toString();
    }

    String arithmetic(ShellWord expression) {
        shell.line = expression.line();
        return Arithmetic.value(whole(expression), shell);
    }

    static List<String> range(long first, long step, long last) {
        long count = step == 0 ? Long.MAX_VALUE : Math.floorDiv(last - first, step) + 1;
        return count > Shell.MAX_ROUNDS
                ? List.of(Setting.UNKNOWN + first + ".." + last)
                : LongStream.range(0, count)
                        .mapToObj(i -> Long.toString(first + i * step))
                        .toList();
    }

    private List<String> braces(String word) {
        List<String> words = new ArrayList<>();
        Deque<String> open = new ArrayDeque<>(List.of(word));
        while (!open.isEmpty()) {
            String next = open.pop();
            shell.spend(next.length() + 10L);
            Matcher match = BRACES.matcher(next);
            if (next.indexOf('{') < 0
                    || !BRACES.matcher(next.replaceAll("\"[^\"]*+\"|'[^']*+'|\\$\\(.*\\)", ""))
                            .find()
                    || !match.find()) {
                words.add(next);
                continue;
            }
            List<String> items = List.of(Setting.UNKNOWN + "...");
            boolean simple =
                    next.indexOf('{') == match.start() && !match.group().matches(".*[\"'\\\\].*");
            if (simple && match.group(3) != null) {
                items = List.of(match.group(3).split(",", -1));
            } else if (simple && (match.group(1) + " " + match.group(2)).matches("(0|[1-9]\\d{0,8}) [1-9]\\d{0,8}")) {
                long first = Long.parseLong(match.group(1));
                long last = Long.parseLong(match.group(2));
                items = range(first, last < first ? -1 : 1, last);
            }
            for (String item : items.reversed()) {
                shell.spend(next.length());
                open.push(next.substring(0, match.start()) + item + next.substring(match.end()));
            }
        }
        return words;
    }

    private void expand(ShellWord word, boolean quoted, SplitWords fields) {
        String text = word.text();
        int at = 0;
        if (!quoted && (text.equals("~") || text.startsWith("~/"))) {
            fields.add(shell.value("HOME"));
            at++;
        }
        while (at < text.length()) {
            char first = text.charAt(at);
            boolean substitutes = !quoted && (text.startsWith("<(", at) || text.startsWith(">(", at));
            int end = substitutes
                    ? Quoting.closing(text, at + 2, ')', 0)
                    : quoted && first == '"' ? at + 1 : Quoting.skip(text, at, quoted, 0);
            String piece = text.substring(at, end);
            Matcher name = first == '$' ? NAME.matcher(text).region(at + 1, text.length()) : null;
            if (name != null && name.lookingAt()) {
                end = name.end();
                addValues(braced(name.group(), word.line()), quoted, fields);
            } else if (substitutes) {
                shell.outputOf(word.with(piece.substring(2, piece.length() - 1)));
                fields.add(UNKNOWN_OUTPUT);
            } else if (piece.length() == 1) {
                fields.add(!quoted && fields.splits ? markGlob(piece) : piece);
            } else if (first == '\\') {
                if (!piece.equals("\\\n")) {
                    fields.add(quoted && "$`\"\\".indexOf(piece.charAt(1)) < 0 ? piece : piece.substring(1));
                }
            } else {
                String inside = piece.substring(first == '$' ? 2 : 1, piece.length() - 1);
                enclosed(piece, word.with(inside), quoted, fields);
            }
            at = end;
        }
    }

    private void enclosed(String piece, ShellWord inside, boolean quoted, SplitWords fields) {
        if (piece.endsWith("'")) {
            fields.add((piece.startsWith("$") && piece.contains("\\") ? Setting.UNKNOWN : "") + inside.text());
        } else if (piece.startsWith("\"")) {
            // An empty array in quotes gives no argument at all.
            fields.started |= !piece.endsWith("@\"") && !piece.endsWith("[@]}\"");
            expand(inside, true, fields);
        } else if (piece.startsWith("${")) {
            addValues(braced(inside.text(), inside.line()), quoted, fields);
        } else if (piece.startsWith("$((") && piece.endsWith("))")) {
            fields.add(arithmetic(inside));
        } else {
            String printed = StringUtils.stripEnd(shell.outputOf(inside), "\n");
            // Of $(which mpirun), the last part is known.
            addValues(
                    List.of(
                            ShellWord.isKnown(printed) || printed.matches(".\\$PATH/[\\w.-]+")
                                    ? printed
                                    : UNKNOWN_OUTPUT),
                    quoted,
                    fields);
        }
    }

    private void addValues(List<String> values, boolean quoted, SplitWords fields) {
        values.forEach(value -> shell.spend(value.length() + 1L));
        List<String> pieces = quoted || !fields.splits
                ? values
                : values.stream().flatMap(this::split).toList();
        for (int i = 0; i < pieces.size(); i++) {
            if (i > 0) {
                fields.end();
            }
            if (quoted || !pieces.get(i).isEmpty()) {
                fields.add(pieces.get(i));
            }
        }
    }

    private Stream<String> split(String value) {
        String separators = requireNonNullElse(shell.state.variable("IFS").value(), " \t\n");
        List<String> pieces = List.of(StringUtils.splitPreserveAllTokens(value, separators + "\0"));
        // Separators other than white space leave empty arguments.
        boolean exact = ShellWord.isKnown(separators) && (separators.isBlank() || !pieces.contains(""));
        return exact ? pieces.stream().map(Expansion::markGlob) : Stream.of(Setting.UNKNOWN + value);
    }

    /** What a wildcard matches depends on the files that the job finds. */
    private static String markGlob(String text) {
        return text.replaceAll("[*?]", Setting.UNKNOWN + "$0");
    }

    /** What stands between the braces of <code>${...}</code>. */
    private List<String> braced(String text, int line) {
        if (text.matches("!OMPI_MCA_\\w*[@*]")) {
            String start = text.substring(1, text.length() - 1);
            return shell.variables().keySet().stream()
                    .filter(name -> name.startsWith(start) && shell.isSet(name))
                    .sorted()
                    .map(name -> ShellWord.isKnown(shell.value(name)) ? name : Setting.UNKNOWN + name)
                    .toList();
        }
        Matcher parts = BRACED.matcher(text);
        if (!parts.matches()) {
            return List.of(
                    text.equals("#") && shell.state.variables.containsKey("#")
                            ? shell.value("#")
                            : Setting.UNKNOWN + "$" + text.strip().replaceAll("\\s", ""));
        }
        String prefix = parts.group(1);
        String name = parts.group(2);
        List<String> unknown = List.of(unknown(name));
        String index = requireNonNullElse(parts.group(3), "0");
        if (name.matches("[@*]|[1-9]\\d{0,3}")) {
            index = name.matches("[@*]") ? name : Integer.toString(Integer.parseInt(name) - 1);
            name = "@";
        }
        boolean absent = shell.isInherited(name);
        ShellVariable variable = shell.state.variable(name);
        String key = index.matches("[@*]") ? "" : key(variable, new ShellWord(index, line));
        List<String> values = key.isEmpty()
                ? List.copyOf(variable.elements().values())
                : Stream.ofNullable(variable.elements().get(key)).toList();
        // A command's output may have filled an array with any number of elements.
        boolean known = !absent
                && !(key.isEmpty() && variable.associative())
                && ShellWord.isKnown(key + String.join("", values))
                && (key.equals("0") || ShellWord.isKnown(variable.text()));
        String operator = requireNonNullElse(parts.group(4), "");
        ShellWord operand = new ShellWord(parts.group(5), line);
        if (operator.matches(":?[-=]")
                && (absent
                        ? shell.decide(
                                        Truth.UNKNOWN,
                                        new ShellWord(
                                                "$" + (name.equals("@") ? parts.group(2) : name) + " is set", line))
                                == Truth.FALSE
                        : known && isUnset(values, operator))) {
            // Within the default, quotes change how it is split.
            if (operand.text().matches("(?s).*[\"'].*\\s.*")) {
                return unknown;
            }
            String fallback = whole(operand);
            if (operator.endsWith("=")) {
                shell.set(name, fallback);
            }
            return List.of(fallback);
        } else if (prefix.isEmpty() && (operator + operand.text()).matches("(?s)|:?[-=?].*")) {
            List<String> held = known || (!values.isEmpty() && !variable.associative()) ? values : unknown;
            return !index.equals("*") ? held : !shell.isSet("IFS") ? List.of(String.join(" ", held)) : unknown;
        } else if (!known) {
            return unknown;
        } else if (operator.endsWith("+")) {
            return isUnset(values, operator)
                    ? List.of()
                    : operand.text().matches("(?s).*[\"'].*") ? unknown : List.of(whole(operand));
        } else if (prefix.equals("#")) {
            return List.of(Integer.toString(
                    key.isEmpty() ? values.size() : String.join("", values).length()));
        } else if (prefix.equals("!")) {
            return key.isEmpty() ? List.copyOf(variable.elements().keySet()) : unknown;
        }
        String pattern = pattern(operand);
        return values.stream()
                .map(value -> edited(value, operator, pattern).orElse(unknown.getFirst()))
                .toList();
    }

    String key(ShellVariable array, ShellWord index) {
        String key = array.associative() || index.text().matches("\\d+") ? whole(index) : arithmetic(index);
        return key.startsWith("-") ? Setting.UNKNOWN : key;
    }

    private static boolean isUnset(List<String> values, String operator) {
        return values.isEmpty() || (operator.startsWith(":") && values.equals(List.of("")));
    }

    private Optional<String> edited(String value, String operator, String pattern) {
        if (operator.isEmpty()
                || !ShellWord.isKnown(pattern)
                || pattern.contains("[")
                || value.length() > MAX_MATCHED_CHARS) {
            return Optional.empty();
        }
        shell.spend((long) value.length() * (value.length() + pattern.length()) / 10);
        boolean atStart = operator.startsWith("#");
        for (int i = 0; i <= value.length(); i++) {
            int cut = atStart == (operator.length() == 1) ? i : value.length() - i;
            if (FilenameUtils.wildcardMatch(atStart ? value.substring(0, cut) : value.substring(cut), pattern)) {
                return Optional.of(atStart ? value.substring(cut) : value.substring(0, cut));
            }
        }
        return Optional.of(value);
    }
}
