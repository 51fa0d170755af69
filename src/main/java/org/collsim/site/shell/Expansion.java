package org.collsim.site.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.collsim.mca.Setting;
import org.collsim.site.shell.ShellState.ShellVariable;

/** Turns words as they are written into a command's arguments. */
final class Expansion {
    private static final Pattern BRACES =
            Pattern.compile("(?<!\\$)\\{(?:(-?\\d{1,9})\\.\\.(-?\\d{1,9})(?:\\.\\.(\\d{1,9}))?|([^{},]*+,[^{}]*+))}");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+|[\\d@*#?$!-]");
    private static final Pattern BRACED =
            Pattern.compile("(?s)([#!]?)(\\w++|[@*])(?:\\[([^]]*+)])?(:?[-=+?]|##?|%%?|//?|\\^\\^|,,)?(.*)");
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

        void addValues(List<String> values, boolean quoted) {
            List<String> pieces = quoted || !splits
                    ? values
                    : List.of(String.join(" ", values).split("[ \t\n]+", -1));
            for (int i = 0; i < pieces.size(); i++) {
                if (i > 0) {
                    end();
                }
                if (quoted || !pieces.get(i).isEmpty()) {
                    add(pieces.get(i));
                }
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
                expand(new ShellWord(text, word.line()), false, fields);
                fields.end();
                fields.done.forEach(field -> all.add(new ShellWord(field, word.line())));
            }
        }
        return all;
    }

    /** With no splitting, as on the right of an assignment. */
    String whole(ShellWord word) {
        SplitWords fields = new SplitWords(false);
        expand(word, false, fields);
        return fields.current.toString();
    }

    /** As within double quotes. */
    String document(ShellWord word) {
        SplitWords fields = new SplitWords(false);
        expand(word, true, fields);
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
            if (next.indexOf('{') < 0 || next.matches("(?s).*([\"'`\\\\]|\\$\\().*") || !match.find()) {
                words.add(next);
                continue;
            }
            List<String> items;
            if (match.group(4) != null) {
                items = List.of(match.group(4).split(",", -1));
            } else {
                long first = Long.parseLong(match.group(1));
                long last = Long.parseLong(match.group(2));
                long step = match.group(3) == null ? 1 : Long.parseLong(match.group(3));
                items = range(first, last < first ? -step : step, last);
            }
            for (int i = items.size() - 1; i >= 0; i--) {
                shell.spend(next.length());
                open.push(next.substring(0, match.start()) + items.get(i) + next.substring(match.end()));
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
            int end = quoted && first == '"' ? at + 1 : Quoting.skip(text, at, quoted, 0);
            String piece = text.substring(at, end);
            Matcher name = first == '$' ? NAME.matcher(text).region(at + 1, text.length()) : null;
            if (name != null && name.lookingAt()) {
                end = name.end();
                addValues(braced(name.group(), word.line()), quoted, fields);
            } else if (piece.length() == 1) {
                fields.add(piece);
            } else if (first == '\\') {
                if (!piece.equals("\\\n")) {
                    fields.add(quoted && "$`\"\\".indexOf(piece.charAt(1)) < 0 ? piece : piece.substring(1));
                }
            } else {
                String inside = piece.substring(first == '$' ? 2 : 1, piece.length() - 1);
                enclosed(piece, new ShellWord(inside, word.line()), quoted, fields);
            }
            at = end;
        }
    }

    private void enclosed(String piece, ShellWord inside, boolean quoted, SplitWords fields) {
        if (piece.endsWith("'")) {
            fields.add(inside.text());
        } else if (piece.startsWith("\"")) {
            // An empty array in quotes gives no argument at all.
            fields.started |= !piece.endsWith("@\"") && !piece.endsWith("[@]}\"");
            expand(inside, true, fields);
        } else if (piece.startsWith("${")) {
            addValues(braced(inside.text(), inside.line()), quoted, fields);
        } else if (piece.startsWith("$((") && piece.endsWith("))")) {
            fields.add(arithmetic(inside));
        } else {
            String printed = shell.outputOf(own -> own.subshell(inner -> inner.follow(inside)));
            addValues(List.of(ShellWord.isKnown(printed) ? printed.stripTrailing() : UNKNOWN_OUTPUT), quoted, fields);
        }
    }

    private void addValues(List<String> values, boolean quoted, SplitWords fields) {
        values.forEach(value -> shell.spend(value.length() + 1L));
        fields.addValues(values, quoted);
    }

    /** What stands between the braces of <code>${...}</code>. */
    private List<String> braced(String text, int line) {
        Matcher parts = BRACED.matcher(text);
        if (!parts.matches()) {
            return List.of(
                    text.equals("#") && shell.state.variables.containsKey("#")
                            ? shell.value("#")
                            : Setting.UNKNOWN + "$" + text.strip().replaceAll("\\s", ""));
        }
        String name = parts.group(2);
        List<String> unknown = List.of(Setting.UNKNOWN + "$" + name);
        String index = parts.group(3) == null ? "0" : parts.group(3);
        if (name.matches("[@*]|[1-9]\\d{0,3}")) {
            index = name.matches("[@*]") ? name : Integer.toString(Integer.parseInt(name) - 1);
            name = "@";
        }
        boolean absent = !shell.state.variables.containsKey(name);
        ShellVariable variable = shell.state.variable(name);
        String key = index.matches("[@*]") ? "" : key(variable, new ShellWord(index, line));
        List<String> values = key.isEmpty()
                ? List.copyOf(variable.elements().values())
                : Stream.ofNullable(variable.elements().get(key)).toList();
        // A command's output may have filled an array with any number of elements.
        boolean known = !absent
                && ShellWord.isKnown(key + String.join("", values))
                && (key.equals("0") || ShellWord.isKnown(Objects.requireNonNullElse(variable.value(), "")));
        String operator = Objects.requireNonNullElse(parts.group(4), "");
        ShellWord operand = new ShellWord(parts.group(5), line);
        if (operator.matches(":?[-=]") && (absent || (known && isUnset(values, operator)))) {
            // What the scheduler sets is there, whatever its value. For the rest, the script's default is taken.
            if (absent && name.matches("(SLURM|PBS|LSB|SGE)_.*")) {
                return unknown;
            }
            String fallback = whole(operand);
            if (operator.endsWith("=")) {
                shell.set(name, fallback);
            }
            return List.of(fallback);
        } else if (parts.group(1).isEmpty() && (operator + operand.text()).matches("(?s)|:?[-=?].*")) {
            List<String> held = known || !values.isEmpty() ? values : unknown;
            return index.equals("*") ? List.of(String.join(" ", held)) : held;
        } else if (!known) {
            return unknown;
        } else if (operator.endsWith("+")) {
            return isUnset(values, operator) ? List.of() : List.of(whole(operand));
        } else if (parts.group(1).equals("#")) {
            return List.of(Integer.toString(
                    key.isEmpty() ? values.size() : String.join("", values).length()));
        } else if (parts.group(1).equals("!")) {
            return key.isEmpty()
                    ? List.copyOf(variable.elements().keySet())
                    : List.of(shell.value(String.join("", values)));
        } else if (key.isEmpty() && operand.text().matches(":\\d{1,3}")) {
            return values.stream()
                    .skip(Math.max(0, Integer.parseInt(operand.text().substring(1)) - (name.equals("@") ? 1 : 0)))
                    .toList();
        }
        String pattern = whole(operand);
        return values.stream()
                .map(value -> edited(value, operator, pattern).orElse(unknown.get(0)))
                .toList();
    }

    String key(ShellVariable array, ShellWord index) {
        return array.associative() || index.text().matches("\\d+") ? whole(index) : arithmetic(index);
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
        } else if (operator.matches("\\^\\^|,,")) {
            return Optional.of(operator.equals(",,") ? value.toLowerCase(Locale.ROOT) : value.toUpperCase(Locale.ROOT));
        } else if (operator.startsWith("/")) {
            String[] sides = (pattern + "/").split("/", 2);
            String replacement = Matcher.quoteReplacement(sides[1].replaceFirst("/$", ""));
            Matcher found = Pattern.compile(sides[0], Pattern.LITERAL).matcher(value);
            return sides[0].matches("|[#%].*|.*[*?].*")
                    ? Optional.empty()
                    : Optional.of(
                            operator.equals("/") ? found.replaceFirst(replacement) : found.replaceAll(replacement));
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
