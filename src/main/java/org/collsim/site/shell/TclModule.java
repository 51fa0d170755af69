package org.collsim.site.shell;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.text.Words;

/** Module files in Tcl: {@code set}, {@code if}, the module commands, variables and {@code file join}. */
final class TclModule {
    private TclModule() {}

    static String asSh(String text, int depth) {
        Quoting.requireShallow(depth);
        StringBuilder script = new StringBuilder();
        List<String> words = new ArrayList<>();
        for (int at = 0, start = 0; at <= text.length(); ) {
            char next = at < text.length() ? text.charAt(at) : ';';
            if (next == '#' && words.isEmpty()) {
                at = Quoting.lineEnd(text, at);
            } else if (next == '\n' || next == ';') {
                String command = words.isEmpty() ? "" : command(words, depth) + "; ";
                at++;
                int lines = StringUtils.countMatches(StringUtils.substring(text, start, at), '\n')
                        - StringUtils.countMatches(command, '\n');
                script.append(command).append("\n".repeat(Math.max(0, lines)));
                words.clear();
                start = at;
            } else if (Character.isWhitespace(next) || text.startsWith("\\\n", at)) {
                at += next == '\\' ? 2 : 1;
            } else {
                int end = wordEnd(text, at);
                words.add(text.substring(at, end));
                at = end;
            }
        }
        return script.toString();
    }

    private static int wordEnd(String text, int from) {
        boolean quoted = false;
        int open = 0;
        for (int at = from; at < text.length(); at++) {
            char next = text.charAt(at);
            if (open <= 0 && !quoted && (next == ';' || Character.isWhitespace(next))) {
                return at;
            }
            at += next == '\\' ? 1 : 0;
            quoted ^= next == '"' && open == 0;
            open += quoted ? 0 : "{[".indexOf(next) >= 0 ? 1 : "]}".indexOf(next) >= 0 ? -1 : 0;
        }
        return text.length();
    }

    private static String command(List<String> words, int depth) {
        String name = words.getFirst();
        List<String> rest = new ArrayList<>(words.subList(1, words.size()));
        if (name.equals("if")) {
            rest.removeAll(List.of("then", "elseif", "else"));
            StringBuilder branches = new StringBuilder();
            for (int i = 0; i < rest.size(); i++) {

                branches.append(
                        i + 1 == rest.size() && i > 0
                                ? "else :; "
                                : (i == 0 ? "if " : "elif ")
                                        + Dialects.test(inside(rest.get(i)), TclModule::word)
                                        + "; then :; ");
                branches.append(asSh(inside(rest.get(i + 1 == rest.size() ? i : ++i)), depth + 1));
            }
            return branches + "fi";
        } else if (name.equals("set") && rest.size() == 2 && rest.getFirst().matches("\\w+")) {
            return rest.getFirst() + "=" + word(rest.get(1));
        }
        String separator = ":";
        if (rest.size() > 1 && rest.getFirst().matches("-d|--delim(=.*)?")) {
            String option = rest.removeFirst();
            separator = inside(option.contains("=") ? option.split("=", 2)[1] : rest.removeFirst());
        }
        return Dialects.command(name, rest.stream().map(TclModule::word).toList(), separator);
    }

    private static String inside(String word) {
        return word.matches("(?s)\\{.*}|\".*\"") ? word.substring(1, word.length() - 1) : word;
    }

    /** The same value as a word of sh. */
    private static String word(String word) {
        if (word.matches("\"(?:[^\"\\\\$\\[]|\\\\\\p{Punct})*+\"")) {
            return Words.shellQuote(inside(word).replaceAll("\\\\(.)", "$1"));
        }
        String text = inside(word).replaceAll("\\$(?:::)?env\\((\\w+)\\)", "\\${$1}");
        if (text.matches("\\[file join [^\\[]*]")) {
            return Stream.of(text.substring(0, text.length() - 1).split("\\s+", -1))
                    .skip(2)
                    .map(TclModule::word)
                    .collect(joining("/"));
        }
        return word.startsWith("{")
                ? Words.shellQuote(text)
                : text.matches("(?s).*([\\[\\\\`\"]|\\$(\\w*\\(|:)).*") ? Dialects.UNKNOWN_VALUE : "\"" + text + "\"";
    }
}
