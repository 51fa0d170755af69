package org.collsim.site.shell;

import static org.collsim.site.shell.ShellWord.unknown;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.site.shell.Quoting.Unreadable;
import org.collsim.site.shell.ShellState.Jump;
import org.collsim.site.shell.ShellState.ShellVariable;
import org.jspecify.annotations.Nullable;

/** Simple commands: assignments, functions and the shell's own commands. What is outside the subset is reported. */
final class Builtins {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*+)(?:\\[([^]]*+)])?(\\+?)=(.*)");
    private static final Pattern KEYED = Pattern.compile("(?s)\\[([^]]*+)]=(.*)");
    private static final Pattern DECLARES = Pattern.compile("export|declare|typeset|local|readonly");

    /** These only define the module command. */
    private static final Pattern SETS_UP_MODULES =
            Pattern.compile("(?i).*/(init/(\\w*sh|profile)|(\\w+[_-])?(modules?|lmod)\\.c?sh)");

    final Programs programs;
    private final Shell shell;
    private final List<ShellCommand> functions = new ArrayList<>();

    /** What the running function's local variables hide. Null outside functions. */
    private @Nullable Saved hidden;

    /** Unsetting one of these may uncover an outer variable. */
    private final Set<String> everLocal = new HashSet<>();

    Builtins(Shell shell) {
        this.shell = shell;
        programs = new Programs(shell);
    }

    Truth define(String name, ShellCommand body) {
        String home = shell.file;
        shell.set("(" + name, "" + functions.size());
        functions.add(own -> within(home, body));
        return Truth.TRUE;
    }

    Truth run(List<ShellWord> written) {
        shell.spend(Shell.WORK_OF_A_COMMAND);
        List<ShellWord> assignments = written.stream()
                .takeWhile(word -> ASSIGNMENT.matcher(word.text()).matches())
                .toList();
        List<ShellWord> rest = written.subList(assignments.size(), written.size());
        if (!rest.isEmpty() && DECLARES.matcher(rest.getFirst().text()).matches()) {
            return declare(rest);
        }
        List<ShellWord> words = shell.expansion.fields(rest);
        Saved before = new Saved();
        for (ShellWord assignment : assignments) {
            if (!words.isEmpty()) {
                before.hide(nameIn(assignment.text()));
            }
            assign(assignment, !words.isEmpty());
        }
        if (words.isEmpty()) {
            // The last of these is $(< file).
            shell.print(written.isEmpty() && shell.input != null ? shell.input.text() : "");
            return written.stream().anyMatch(word -> word.text().matches("(?s).*(\\$\\(|`).*"))
                    ? Truth.UNKNOWN
                    : Truth.TRUE;
        }
        shell.line = words.getFirst().line();
        String name = words.getFirst().text();
        String function = shell.state.variable("(" + name).value();
        if (function != null && !ShellWord.isKnown(function)) {
            shell.cannotFollow("which function " + name + " is", true);
        }
        Truth result = function != null && ShellWord.isKnown(function) && !name.equals("module")
                ? called(functions.get(Integer.parseInt(function)), texts(words), new Saved())
                : command(words);
        before.restore();
        if (result == Truth.FALSE
                && shell.testing == 0
                && shell.value("-e").equals("on")
                && shell.state.jump == Jump.NONE) {
            shell.state.jump = Jump.EXIT;
        }
        return result;
    }

    static List<String> texts(List<ShellWord> words) {
        return words.stream().skip(1).map(ShellWord::text).toList();
    }

    private Truth command(List<ShellWord> words) {
        String name = words.getFirst().text();
        List<String> arguments = texts(words);
        List<String> operands =
                arguments.stream().dropWhile(word -> word.matches("-\\D.*")).toList();
        String first = operands.isEmpty() ? "" : operands.getFirst();
        String all = String.join(" ", arguments);
        switch (name) {
            case ":", "true" -> {}
            case "false" -> {
                return Truth.FALSE;
            }
            case "[", "test" -> {
                return Comparisons.test(
                        arguments.subList(0, Math.max(0, arguments.size() - (name.equals("[") ? 1 : 0))), false);
            }
            case "exit", "return", "break", "continue" -> {
                require(name.matches("exit|return") || all.matches("1?"), name + " " + all);
                shell.state.jump = Jump.valueOf(name.toUpperCase(Locale.ROOT));
                shell.exitLine = name.equals("exit") ? shell.line : shell.exitLine;
                return first.matches("\\d{1,2}") ? Truth.of(first.equals("0")) : Truth.UNKNOWN;
            }
            case "exec", "command", "builtin" -> {
                if (operands.isEmpty() || all.matches("-[vV] .*")) {
                    return programs.run(words);
                }
                require(operands.equals(arguments), name + " " + arguments.getFirst());
                Truth result = command(words.subList(1, words.size()));
                if (name.equals("exec")) {
                    shell.state.jump = Jump.EXIT;
                }
                return result;
            }
            case "unset" -> operands.forEach(variable -> unset(arguments.contains("-f") ? "(" + variable : variable));
            case "set" -> set(arguments);
            case "shift" -> {
                List<String> held =
                        List.copyOf(shell.state.variable("@").elements().values());
                int count = all.isEmpty() ? 1 : all.matches("\\d{1,3}") ? Integer.parseInt(all) : Integer.MAX_VALUE;
                setArguments(
                        ShellWord.isKnown(shell.value("#")) && count <= held.size()
                                ? held.subList(count, held.size())
                                : List.of(Setting.UNKNOWN + "$@"));
                return Truth.UNKNOWN;
            }
            case "let" -> {
                arguments.forEach(expression -> Arithmetic.value(expression, shell));
                return Truth.UNKNOWN;
            }
            case "read", "mapfile", "readarray", "getopts" -> {
                Stream.concat(operands.stream(), Stream.of("REPLY", "MAPFILE", "OPTARG", "OPTIND"))
                        .filter(word -> word.matches("\\w+"))
                        .forEach(this::forget);
                return Truth.UNKNOWN;
            }
            case "cd", "pushd", "popd" -> {
                shell.set(
                        "PWD",
                        name.equals("popd") || first.matches("-?") ? Setting.UNKNOWN + "$PWD" : shell.absolute(first));
                return Truth.UNKNOWN;
            }
            case "eval" -> {
                if (!ShellWord.isKnown(all)) {
                    shell.cannotFollow("what eval makes of " + ShellWord.shown(all), true);
                }
                return shell.follow(asScript(all, shell.line));
            }
            case "source", "." -> {
                return SETS_UP_MODULES.matcher(first).matches()
                        ? Truth.UNKNOWN
                        : include(first, operands.size() < 2 ? null : operands.subList(1, operands.size()), true);
            }
            case "echo" ->
                shell.print(
                        all.matches("(?s)(?!-n )(-[neE]+( |$).*)|.*\\\\.*")
                                ? Setting.UNKNOWN
                                : all.startsWith("-n ") ? all.substring(3) : all + "\n");
            case "printf" -> {
                if (arguments.contains("-v")) {
                    forget(first);
                }
                String text = all.replace("\\n", "\n");
                shell.print(arguments.size() == 1 && !text.matches("(?s).*[%\\\\].*") ? text : Setting.UNKNOWN);
            }
            case "shopt" -> require(all.matches("-[su]( (null|dot|ext|fail)glob| globstar)+"), "shopt " + all);
            case "trap" -> {
                require(
                        !all.matches("(?s).*\\b(DEBUG|ERR|RETURN)\\b.*")
                                || first.matches("(echo|exit)[^;&|]*(; *exit.*)?"),
                        "a trap that runs between commands");
                if (arguments.size() > 1 && !first.equals("-")) {
                    // The handler runs later, with variables that may have changed.
                    ShellWord handler = new ShellWord(first, shell.line);
                    programs.run(List.of(words.getFirst(), handler));
                    if (shell.isSet("(" + first)) {
                        require(!all.contains("ERR"), "a trap");
                        shell.subshell(own -> own.follow(handler));
                    }
                }
            }
            case "export",
                    "declare",
                    "typeset",
                    "local",
                    "readonly",
                    "enable",
                    "coproc",
                    "select",
                    Dialects.UNSUPPORTED ->
                require(false, name.equals(Dialects.UNSUPPORTED) ? all : name + " in this form");
            default -> {
                return programs.run(words);
            }
        }
        return Truth.TRUE;
    }

    private static void require(boolean supported, String what) {
        if (!supported) {
            throw new Unreadable("collsim does not follow " + ShellWord.shown(what));
        }
    }

    /** An expanded text for the shell to read again, in which what is unknown stays so. */
    static ShellWord asScript(String text, int line) {
        String marked = Setting.UNKNOWN + "$";
        return new ShellWord(
                text.replace(marked + "(...)", marked + "...")
                        .replace(marked + "((...))", marked + "...")
                        .replace(marked, Setting.UNKNOWN + "\\$"),
                line);
    }

    /** Follows a file in the current shell. It keeps the caller's arguments if it is given none. */
    Truth include(String path, @Nullable List<String> arguments, boolean sourced) {
        String text = shell.content(path);
        if (!ShellWord.isKnown(text)) {
            shell.cannotFollow("what " + ShellWord.shown(path) + " does: it is not here", sourced);
            return Truth.UNKNOWN;
        }
        String name = shell.localName(path);
        Saved before = new Saved();
        before.hide("BASH_SOURCE");
        shell.set("BASH_SOURCE", shell.absolute(path));
        ShellCommand body = own -> within(name, inner -> inner.follow(new ShellWord(Dialects.asSh(name, text), 1)));
        Truth result = arguments == null ? shell.call(body) : called(body, arguments, null);
        before.restore();
        return result;
    }

    private Truth within(String file, ShellCommand body) {
        String outer = shell.file;
        shell.file = file;
        Truth result = body.run(shell);
        shell.file = outer;
        return result;
    }

    Truth called(ShellCommand body, List<String> arguments, @Nullable Saved locals) {
        Saved outer = hidden;
        Saved before = new Saved();
        before.hide("@");
        before.hide("#");
        setArguments(arguments);
        hidden = locals;
        Truth result = shell.call(body);
        before.restore();
        Optional.ofNullable(locals).ifPresent(Saved::restore);
        hidden = outer;
        return result;
    }

    private void setArguments(List<String> arguments) {
        Map<String, String> elements = new LinkedHashMap<>();
        arguments.forEach(argument -> elements.put(Integer.toString(elements.size()), argument));
        shell.put("@", elements);
        // An unknown word may be any number of arguments.
        shell.set(
                "#",
                arguments.stream().allMatch(ShellWord::isKnown)
                        ? Integer.toString(arguments.size())
                        : Setting.UNKNOWN + "$#");
    }

    private void set(List<String> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            String word = arguments.get(i);
            if (!word.matches("[-+]\\w+")) {
                setArguments(arguments.subList(word.equals("--") ? i + 1 : i, arguments.size()));
                return;
            }
            String named = word.endsWith("o") && i + 1 < arguments.size() ? arguments.get(++i) : "";
            require(
                    word.matches(".[aeEuxvmo]+")
                            && named.matches("|allexport|errexit|errtrace|nounset|pipefail|xtrace|verbose"),
                    "set " + word + " " + named);
            Map.of("a", "allexport", "e", "errexit").forEach((letter, option) -> {
                if (word.contains(letter) || named.equals(option)) {
                    shell.put("-" + letter, word.startsWith("-") ? Map.of("0", "on") : Map.of());
                }
            });
        }
    }

    private void unset(String name) {
        if (!ShellWord.isKnown(name)) {
            shell.cannotFollow("which variable is unset", true);
            List.copyOf(shell.state.variables.keySet()).stream()
                    .filter(known -> known.startsWith(Parameters.ENVIRONMENT_PREFIX))
                    .forEach(this::forget);
        } else if (name.contains("[") || shell.isSet("=" + name) || everLocal.contains(name)) {
            forget(nameIn(name));
        } else {
            shell.state.variables.put(name, ShellVariable.UNSET);
        }
    }

    private void forget(String name) {
        shell.set(name, unknown(name));
    }

    private Truth declare(List<ShellWord> words) {
        String command = words.getFirst().text();
        StringBuilder flags =
                new StringBuilder(command.equals("export") ? "gx" : command.equals("readonly") ? "gr" : "");
        List<Runnable> effects = new ArrayList<>();
        for (ShellWord word : words.subList(1, words.size())) {
            shell.line = word.line();
            boolean array = word.text().matches("(?s)\\w+\\+?=\\(.*|\\w+\\[.*");
            // All values are worked out before any is assigned.
            for (ShellWord each : array
                    ? List.of(word)
                    : ASSIGNMENT.matcher(word.text()).matches()
                            ? List.of(word.with(assignedText(word)))
                            : shell.expansion.fields(List.of(word))) {
                if (each.text().matches("[-+]\\w+")) {
                    require(
                            each.text().matches(command.equals("export") ? "-[nfp]" : "-[xgaAirp]+"),
                            command + " " + each.text());
                    flags.append(each.text());
                } else {
                    effects.add(() -> declare(each, array, flags.toString()));
                }
            }
        }
        effects.forEach(Runnable::run);
        shell.print(effects.isEmpty() || flags.indexOf("p") >= 0 ? Setting.UNKNOWN : "");
        return Truth.TRUE;
    }

    private String assignedText(ShellWord word) {
        String[] sides = word.text().split("=", 2);
        return sides[0] + "=" + shell.expansion.whole(word.with(sides[1]));
    }

    private void declare(ShellWord word, boolean array, String flags) {
        String name = (flags.contains("f") ? "(" : "") + nameIn(word.text());
        shell.line = word.line();
        if (!ShellWord.isKnown(name) && !name.startsWith(Parameters.ENVIRONMENT_PREFIX)) {
            shell.cannotFollow("what " + ShellWord.shown(name) + " sets", true);
            return;
        }
        if (hidden != null && !flags.matches(".*[gp].*") && !hidden.variables.containsKey(name)) {
            hidden.hide(name);
            hidden.hide("=" + name);
            everLocal.add(name);
            // Until it gets a value, programs still see the outer variable.
            shell.put(name, shell.state.variable(name).exported() ? Map.of("0", unknown(name)) : Map.of());
        }
        if (flags.contains("A")) {
            shell.state.variables.put(name, new ShellVariable(Map.of(), false, true, shell.file, word.line()));
        }
        String[] sides = word.text().split("=", 2);
        if (array) {
            assign(word, false);
        } else if (sides.length == 2) {
            shell.set(
                    name,
                    flags.contains("i")
                            ? Arithmetic.value(sides[1], shell)
                            : (sides[0].endsWith("+") ? shell.value(name) : "") + sides[1]);
        } else if (flags.contains("x") && shell.isInherited(name)) {
            forget(name);
        }
        if (flags.matches(".*[ir].*")) {
            // Later assignments are refused or calculated, which is not followed.
            shell.set("=" + name, flags.contains("r") ? "readonly" : "integer");
        }
        if (flags.contains("x")) {
            shell.setExported(name, !flags.contains("n"));
        }
    }

    private static String nameIn(String assignment) {
        return assignment.split("\\[|\\+?=", 2)[0];
    }

    private void assign(ShellWord word, boolean exports) {
        Matcher parts = ASSIGNMENT.matcher(word.text());
        if (!parts.matches()) {
            return;
        }
        String name = parts.group(1);
        String value = parts.group(4);
        boolean appends = !parts.group(3).isEmpty();
        ShellVariable old = shell.state.variable(name);
        Map<String, String> elements = new LinkedHashMap<>(old.elements());
        if (value.startsWith("(") && value.endsWith(")")) {
            elements.keySet().removeIf(key -> !appends);
            for (ShellWord item : new ShellParser(value.substring(1, value.length() - 1), word.line()).words()) {
                Matcher keyed = KEYED.matcher(item.text());
                if (keyed.matches()) {
                    elements.put(
                            shell.expansion.whole(item.with(keyed.group(1))),
                            shell.expansion.whole(item.with(keyed.group(2))));
                } else {
                    shell.expansion
                            .fields(List.of(item))
                            .forEach(field -> elements.put(Integer.toString(elements.size()), field.text()));
                }
            }
        } else {
            String key = parts.group(2) == null ? "0" : shell.expansion.key(old, word.with(parts.group(2)));
            elements.put(
                    key, (appends ? elements.getOrDefault(key, "") : "") + shell.expansion.whole(word.with(value)));
            shell.spend(elements.getOrDefault(key, "").length() / 10);
        }
        // An array with holes or unknown keys is not kept.
        List<String> keys = List.copyOf(elements.keySet());
        boolean exact = IntStream.range(0, keys.size())
                .allMatch(i -> old.associative()
                        ? ShellWord.isKnown(keys.get(i))
                        : keys.get(i).equals("" + i));
        shell.line = word.line();
        shell.put(name, exact ? elements : Map.of("0", unknown(name)));
        if (exports) {
            shell.setExported(name, true);
        }
    }

    /** Variables to put back after a command; empty for one that was absent. */
    final class Saved {
        final Map<String, Optional<ShellVariable>> variables = new HashMap<>();

        void hide(String name) {
            variables.putIfAbsent(name, Optional.ofNullable(shell.state.variables.get(name)));
        }

        void restore() {
            variables.forEach(
                    (name, variable) -> shell.state.variables.compute(name, (key, now) -> variable.orElse(null)));
        }
    }
}
