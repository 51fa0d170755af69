package org.collsim.site.shell;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.text.Words;

/** Lmod's module files: assignments, conditions, calls, and strings joined by {@code ..} or {@code pathJoin}. */
final class LuaModule {
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(?:--)?\\[(=*)\\[.*?]\\1]|--[^\n]*|\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']*+'|\\w++(?:[.:]\\w++)*+|\\.\\.|[=~<>]=|\\S");

    private final String text;
    private final Deque<MatchResult> tokens;

    LuaModule(String text) {
        this.text = text;
        tokens = TOKEN.matcher(text)
                .results()
                .filter(token -> !token.group().startsWith("--"))
                .collect(toCollection(ArrayDeque::new));
    }

    String asSh() {
        StringBuilder script = new StringBuilder();
        for (int done = 0; !tokens.isEmpty(); ) {
            int start = tokens.getFirst().start();
            script.append("\n".repeat(StringUtils.countMatches(text.substring(done, start), '\n')))
                    .append(statement());
            done = start;
        }
        return script.toString();
    }

    private String statement() {
        take("local");
        String name = next();
        if (name.matches("(else)?if")) {
            boolean enclosed = take("(");
            String left = expression(0);
            String operator = peek();
            String test = take("==") || take("~=")
                    ? Dialects.comparison(left, operator, expression(0))
                    : Dialects.UNKNOWN_TEST;
            if (enclosed) {
                take(")");
            }
            // A longer condition is unknown.
            while (!tokens.isEmpty() && !next().equals("then")) {
                test = Dialects.UNKNOWN_TEST;
            }
            return (name.equals("if") ? "if " : "elif ") + test + "; then :; ";
        } else if (name.matches("else|end|;")) {
            return name.equals("else") ? "else :; " : name.equals("end") ? "fi; " : "";
        } else if (name.matches("\\w+") && take("=")) {
            return name + "=" + expression(0) + "; ";
        }
        List<String> words = arguments(0);
        return Dialects.command(name, words, words.size() > 2 ? words.get(2).replace("'", "") : ":") + "; ";
    }

    private List<String> arguments(int depth) {
        List<String> words = new ArrayList<>();
        if (take("(") || take("{")) {
            while (!tokens.isEmpty() && !take(")") && !take("}")) {
                words.add(expression(depth + 1));
                take(",");
            }
        } else if (peek().matches("(?s)[\"'\\[].+")) {
            words.add(term(depth));
        }
        return words;
    }

    private String expression(int depth) {
        Quoting.requireShallow(depth);
        StringBuilder word = new StringBuilder(term(depth));
        while (take("..")) {
            word.append(term(depth));
        }
        if (take("or")) {
            String fallback = expression(depth + 1);
            return word.toString().matches("\"\\$\\{\\w+}\"")
                    ? "${" + word.substring(3, word.length() - 2) + "-" + fallback + "}"
                    : Dialects.UNKNOWN_VALUE;
        }
        return word.toString();
    }

    private String term(int depth) {
        String token = next();
        if (token.matches("(?s)[\"'][^\\\\\n]*[\"']|\\d+")) {
            return Words.shellQuote(token.replaceAll("^[\"']|[\"']$", ""));
        } else if (token.matches("[\\w.:]+") && peek().equals("(")) {
            List<String> words = arguments(depth);
            return token.equals("pathJoin")
                    ? String.join("/", words)
                    : token.equals("os.getenv")
                                    && words.size() == 1
                                    && words.getFirst().matches("\\w+")
                            ? "\"${" + words.getFirst() + "}\""
                            : Dialects.UNKNOWN_VALUE;
        }
        return token.matches("(?!not$|nil$|true$|false$)[A-Za-z_]\\w*")
                ? "\"${" + token + "}\""
                : Dialects.UNKNOWN_VALUE;
    }

    private String peek() {
        return tokens.isEmpty() ? "" : tokens.getFirst().group();
    }

    private String next() {
        return tokens.isEmpty() ? "" : tokens.removeFirst().group();
    }

    private boolean take(String token) {
        return peek().equals(token) && !next().isEmpty();
    }
}
