package org.collsim.site.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.site.shell.Quoting.Unreadable;
import org.collsim.site.shell.ShellCommand.GuardedCommand;
import org.collsim.site.shell.ShellCommand.Joined;
import org.collsim.site.shell.ShellCommand.Redirection;
import org.jspecify.annotations.Nullable;

/** The grammar of sh and bash. Words stay as they are written, for {@link Expansion}. */
final class ShellParser {
    private static final String DELIMITERS = " \t\n;&|()<>";
    private static final List<String> CLOSERS = List.of("then", "elif", "else", "fi", "do", "done", "esac", "}");
    private static final Pattern REDIRECTION = Pattern.compile("(\\d{0,2}+|&)(<<<|<<-?|>>|[<>][&|>]?)(?!\\()");
    private static final Pattern FUNCTION =
            Pattern.compile("function[ \\t]++([\\w:.-]++)(?:[ \\t]*+\\(\\))?|([\\w:.-]++)[ \\t]*+\\([ \\t]*+\\)");
    private static final int MAX_SHOWN_CHARS = 80;
    private static final ShellCommand ALWAYS = shell -> Truth.TRUE;

    private final String text;
    private final List<Redirection> openDocuments = new ArrayList<>();
    private int at;
    private int line;
    private int depth;

    ShellParser(String text, int firstLine) {
        this.text = text;
        line = firstLine;
    }

    int line() {
        return line;
    }

    /** The next command of the script, or null at its end. */
    @Nullable
    ShellCommand next() {
        skipSeparators();
        if (at == text.length()) {
            return null;
        }
        List<ShellCommand> commands = new ArrayList<>();
        do {
            commands.add(chain());
            take(";");
        } while (!openDocuments.isEmpty() && !newline() && at < text.length());
        return shell -> shell.sequence(commands);
    }

    /** The words of an array's initialiser. */
    List<ShellWord> words() {
        List<ShellWord> words = new ArrayList<>();
        for (skipNewlines(); at < text.length(); skipNewlines()) {
            words.add(word());
        }
        return words;
    }

    private ShellCommand list(String closer) {
        List<ShellCommand> commands = new ArrayList<>();
        for (skipSeparators(); !atCloser(); skipSeparators()) {
            commands.add(chain());
        }
        if (!closer.isEmpty() && !(closer.equals(")") ? take(closer) : keyword(closer))) {
            throw new Unreadable("'" + closer + "' is missing");
        }
        return shell -> shell.sequence(commands);
    }

    private boolean atCloser() {
        return at == text.length()
                || sees(")")
                || sees(";;")
                || sees(";&")
                || CLOSERS.stream().anyMatch(this::seesWord);
    }

    /** Pipelines joined by && and ||. */
    private ShellCommand chain() {
        List<Joined> links = new ArrayList<>(List.of(link(Truth.TRUE)));
        while (sees("&&") || sees("||")) {
            Truth needs = Truth.of(sees("&&"));
            advance(at + 2);
            skipNewlines();
            links.add(link(needs));
        }
        ShellCommand chain = links.size() == 1 ? links.getFirst().command() : shell -> shell.chain(links);
        return take("&") ? shell -> shell.subshell(chain) : chain;
    }

    private Joined link(Truth needs) {
        int from = at;
        return new Joined(needs, pipeline(), since(from));
    }

    /** What was read from there on, for a message. */
    private ShellWord since(int from) {
        String read = text.substring(from, Math.min(at, from + MAX_SHOWN_CHARS));
        return new ShellWord(
                read.replaceFirst("(?s)[;\\s]*(\\b(then|do))?\\s*$", "").strip(), line);
    }

    private ShellCommand pipeline() {
        boolean negated = keyword("!");
        keyword("time");
        List<ShellCommand> stages = new ArrayList<>(List.of(command()));
        while (!sees("||") && (take("|&") || take("|"))) {
            skipNewlines();
            stages.add(command());
        }
        ShellCommand whole = stages.size() == 1 ? stages.getFirst() : shell -> shell.pipeline(stages);
        return negated ? shell -> shell.test(whole).not() : whole;
    }

    private ShellCommand command() {
        Quoting.requireShallow(depth++);
        if (atCloser()) {
            throw new Unreadable("a command is missing");
        }
        ShellCommand compound = compound();
        depth--;
        List<ShellWord> words = new ArrayList<>();
        List<Redirection> redirections = new ArrayList<>();
        while (true) {
            if (!redirection(redirections)) {
                if (compound != null || (atDelimiter() && !(words.isEmpty() && redirections.isEmpty()))) {
                    break;
                }
                words.add(word());
            }
        }
        if (sees("(")) {
            throw new Unreadable("'(' is not sh or bash here");
        }
        ShellCommand plain = compound != null ? shell -> shell.nested(compound) : shell -> shell.builtins.run(words);
        return redirections.isEmpty() ? plain : shell -> shell.redirected(plain, redirections);
    }

    private @Nullable ShellCommand compound() {
        Matcher function = FUNCTION.matcher(text).region(at, text.length());
        if (function.lookingAt()) {
            String name = function.group(function.group(1) != null ? 1 : 2);
            advance(function.end());
            skipNewlines();
            ShellCommand body = command();
            return shell -> shell.builtins.define(name, body);
        } else if (sees("((")) {
            return arithmetic(doubleParentheses());
        } else if (take("(")) {
            ShellCommand body = list(")");
            return shell -> shell.subshell(body);
        } else if (keyword("[[")) {
            List<ShellWord> words = new ArrayList<>();
            for (skipNewlines(); !keyword("]]"); skipNewlines()) {
                words.add(scan(" \t\n"));
            }
            return shell -> Comparisons.test(
                    words.stream().map(shell.expansion::pattern).toList(), true);
        } else if (seesWord("while") || seesWord("until")) {
            boolean until = keyword("until") || !keyword("while");
            int from = at;
            ShellCommand test = list("do");
            ShellWord condition = since(from);
            ShellCommand body = list("done");
            return shell -> shell.repeat(until ? own -> test.run(own).not() : test, condition, body, ALWAYS);
        }
        return keyword("{")
                ? list("}")
                : keyword("if") ? branches() : keyword("for") ? loop() : keyword("case") ? cases() : null;
    }

    private ShellCommand branches() {
        List<GuardedCommand> arms = new ArrayList<>();
        do {
            int from = at;
            arms.add(new GuardedCommand(list("then"), since(from), list("")));
        } while (keyword("elif"));
        keyword("else");
        arms.add(new GuardedCommand(ALWAYS, since(at), list("fi")));
        return shell -> shell.choose(arms);
    }

    private ShellCommand cases() {
        ShellWord subject = word();
        skipNewlines();
        keyword("in");
        List<GuardedCommand> arms = new ArrayList<>();
        for (skipNewlines(); !keyword("esac"); skipNewlines()) {
            take("(");
            List<ShellWord> patterns = new ArrayList<>();
            do {
                patterns.add(word());
            } while (take("|"));
            take(")");
            ShellCommand test = shell -> patterns.stream()
                    .map(pattern ->
                            Comparisons.matches(shell.expansion.whole(subject), shell.expansion.pattern(pattern)))
                    .reduce(Truth.FALSE, Truth::or);
            arms.add(new GuardedCommand(
                    test,
                    new ShellWord(
                            subject.text() + " matches " + patterns.getFirst().text(), line),
                    list("")));
            if (sees(";&") || sees(";;&")) {
                throw new Unreadable("a case falls through");
            }
            take(";;");
        }
        return shell -> shell.choose(arms);
    }

    private ShellCommand loop() {
        if (sees("((")) {
            ShellWord header = doubleParentheses();
            List<ShellCommand> parts = Stream.of((header.text() + ";;").split(";", -1))
                    .map(part -> part.isBlank() ? ALWAYS : arithmetic(header.with(part)))
                    .toList();
            ShellCommand body = loopBody();
            return shell -> {
                parts.getFirst().run(shell);
                return shell.repeat(parts.get(1), header, body, parts.get(2));
            };
        }
        ShellWord name = word();
        skipNewlines();
        List<ShellWord> items = new ArrayList<>(keyword("in") ? List.of() : List.of(new ShellWord("\"$@\"", line)));
        while (!atDelimiter() && !seesWord("do")) {
            items.add(word());
        }
        ShellCommand body = loopBody();
        return shell -> shell.each(name, items, body);
    }

    private ShellCommand loopBody() {
        skipSeparators();
        if (!seesWord("do") && !seesWord("{")) {
            throw new Unreadable("'do' is missing");
        }
        return list(keyword("do") || !keyword("{") ? "done" : "}");
    }

    private static ShellCommand arithmetic(ShellWord expression) {
        return shell -> {
            String value = shell.expansion.arithmetic(expression);
            return ShellWord.isKnown(value) ? Truth.of(!value.equals("0")) : Truth.UNKNOWN;
        };
    }

    private ShellWord doubleParentheses() {
        int end = Quoting.closing(text, at + 1, ')', 0);
        ShellWord inside = new ShellWord(text.substring(at + 2, end - 2), line);
        advance(end);
        return inside;
    }

    private boolean redirection(List<Redirection> redirections) {
        skipBlanks();
        Matcher match = REDIRECTION.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            return false;
        }
        advance(match.end());
        Redirection redirection = new Redirection(
                match.group(1).matches("[01&]?") ? match.group(2) : "2" + match.group(2), word(), new StringBuilder());
        redirections.add(redirection);
        if (match.group(2).matches("<<-?")) {
            openDocuments.add(redirection);
        }
        return true;
    }

    private ShellWord word() {
        return scan(DELIMITERS);
    }

    private ShellWord scan(String delimiters) {
        skipBlanks();
        int end = at;
        while (end < text.length()) {
            // Parentheses belong to the word in a=(1 2) and <(command).
            if (text.startsWith("(", end + 1) && "=<>".indexOf(text.charAt(end)) >= 0) {
                end = Quoting.closing(text, end + 2, ')', depth);
            } else if (delimiters.indexOf(text.charAt(end)) < 0) {
                end = Quoting.skip(text, end, false, depth);
            } else {
                break;
            }
        }
        if (end == at) {
            throw new Unreadable(at == text.length() ? "it ends within a command" : "a word is missing");
        }
        ShellWord word = new ShellWord(text.substring(at, end), line);
        advance(end);
        return word;
    }

    private boolean atDelimiter() {
        skipBlanks();
        return at == text.length() || (DELIMITERS.indexOf(text.charAt(at)) >= 0 && !sees("<(") && !sees(">("));
    }

    private boolean sees(String symbol) {
        skipBlanks();
        return text.startsWith(symbol, at);
    }

    private boolean seesWord(String word) {
        return sees(word)
                && (at + word.length() == text.length() || DELIMITERS.indexOf(text.charAt(at + word.length())) >= 0);
    }

    private boolean take(String symbol) {
        boolean there = sees(symbol);
        at += there ? symbol.length() : 0;
        return there;
    }

    private boolean keyword(String word) {
        return seesWord(word) && take(word);
    }

    private void skipBlanks() {
        while (at < text.length()) {
            char next = text.charAt(at);
            if (next == ' ' || next == '\t' || text.startsWith("\\\n", at)) {
                advance(at + (next == '\\' ? 2 : 1));
            } else if (next == '#') {
                at = Quoting.lineEnd(text, at);
            } else {
                return;
            }
        }
    }

    private void skipNewlines() {
        while (newline()) {
            skipBlanks();
        }
    }

    private void skipSeparators() {
        do {
            skipNewlines();
        } while (!sees(";;") && !sees(";&") && take(";"));
    }

    /** Takes a line's end, and the here-documents that follow it. */
    private boolean newline() {
        if (!sees("\n")) {
            return false;
        }
        advance(at + 1);
        for (Redirection open : openDocuments) {
            String last = open.target().text().replaceAll("[\"'\\\\]", "");
            while (at < text.length()) {
                String row = text.substring(at, Quoting.lineEnd(text, at));
                advance(Math.min(text.length(), at + row.length() + 1));
                if (row.strip().equals(last)) {
                    break;
                }
                open.document()
                        .append(open.operator().endsWith("-") ? row.replaceFirst("^\t+", "") : row)
                        .append('\n');
            }
        }
        openDocuments.clear();
        return true;
    }

    private void advance(int to) {
        for (; at < to; at++) {
            line += text.charAt(at) == '\n' ? 1 : 0;
        }
    }
}
