package org.collsim.site.shell;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.collsim.io.InputFiles;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.site.shell.ShellState.Jump;
import org.collsim.site.shell.ShellState.ShellVariable;

/** Simple commands: assignments, functions, the shell's own commands, and the few programs whose output is known. */
final class Builtins {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*+)(?:\\[([^]]*+)])?(\\+?)=(.*)");
    private static final Pattern KEYED = Pattern.compile("(?s)\\[([^]]*+)]=(.*)");
    private static final Pattern DECLARES = Pattern.compile("export|declare|typeset|local|readonly");

    /** These set up the module command or Python, and would be this machine's and not the cluster's. */
    private static final Pattern SET_UP = Pattern.compile("/etc/.*|.*/(init/\\w+|activate|conda\\.sh)");

    private final Shell shell;
    private final Map<String, ShellCommand> functions = new HashMap<>();

    /** What the running function's local variables hide; empty for one that was absent. */
    private Map<String, Optional<ShellVariable>> hidden = new HashMap<>();

    private boolean exportsAll;

    Builtins(Shell shell) {
        this.shell = shell;
    }

    void define(String name, ShellCommand body) {
        String home = shell.file;
        functions.put(name, own -> within(home, body));
    }

    Truth run(List<ShellWord> written) {
        int start = 0;
        while (start < written.size()
                && ASSIGNMENT.matcher(written.get(start).text()).matches()) {
            start++;
        }
        List<ShellWord> rest = written.subList(start, written.size());
        if (!rest.isEmpty() && DECLARES.matcher(rest.get(0).text()).matches()) {
            return declare(rest);
        }
        List<ShellWord> words = shell.expansion.fields(rest);
        Map<String, Optional<ShellVariable>> before = new HashMap<>();
        for (ShellWord assignment : written.subList(0, start)) {
            if (!words.isEmpty()) {
                hide(nameIn(assignment.text()), before);
            }
            assign(assignment, !words.isEmpty());
        }
        if (words.isEmpty()) {
            return written.stream().anyMatch(word -> word.text().matches("(?s).*(\\$\\(|`).*"))
                    ? Truth.UNKNOWN
                    : Truth.TRUE;
        }
        shell.line = words.get(0).line();
        Truth result = command(words);
        restore(before);
        return result;
    }

    private Truth command(List<ShellWord> words) {
        String name = words.get(0).text();
        List<String> arguments = words.stream().skip(1).map(ShellWord::text).toList();
        List<String> operands =
                arguments.stream().dropWhile(word -> word.matches("-\\D.*")).toList();
        String first = operands.isEmpty() ? "" : operands.get(0);
        ShellCommand function = functions.get(name);
        if (function != null && !name.equals("module")) {
            return called(function, arguments);
        }
        switch (name.replaceFirst("^(/usr)?/bin/", "")) {
            case ":", "true", "mkdir", "ulimit", "trap", "wait", "alias" -> {}
            case "false" -> {
                return Truth.FALSE;
            }
            case "[", "test" -> {
                return Comparisons.test(
                        arguments.subList(0, Math.max(0, arguments.size() - (name.equals("[") ? 1 : 0))), false);
            }
            case "exit", "return", "break", "continue" -> {
                shell.state.jump = Jump.valueOf(FilenameUtils.getName(name).toUpperCase(Locale.ROOT));
                return first.matches("\\d+") ? Truth.of(first.equals("0")) : Truth.UNKNOWN;
            }
            case "export", "declare", "typeset", "local", "readonly" ->
                declare(words.stream()
                        .map(word -> new ShellWord(word.text().replaceFirst("(?s)=(.*)", "='$1'"), word.line()))
                        .toList());
            case "unset", "unsetenv" -> operands.forEach(this::unset);
            case "setenv" -> shell.export(first, operands.size() > 1 ? operands.get(1) : "");
            case "set" -> set(arguments);
            case "shift" ->
                setArguments(
                        shell.state.variables.containsKey("#")
                                ? shell.state.variable("@").elements().values().stream()
                                        .skip(first.matches("\\d{1,3}") ? Long.parseLong(first) : 1)
                                        .toList()
                                : List.of(Setting.UNKNOWN + "$@"));
            case "let" -> arguments.forEach(expression -> Arithmetic.value(expression, shell));
            case "read", "mapfile", "readarray", "getopts" -> {
                operands.stream()
                        .filter(word -> word.matches("\\w+"))
                        .forEach(word -> shell.set(word, Setting.UNKNOWN + "$" + word));
                return Truth.UNKNOWN;
            }
            case "cd", "pushd" -> {
                String from = shell.value("PWD");
                shell.set(
                        "PWD",
                        first.equals("-")
                                ? shell.value("OLDPWD")
                                : first.isEmpty() ? shell.value("HOME") : shell.absolute(first));
                shell.set("OLDPWD", from);
            }
            case "popd" -> shell.set("PWD", shell.value("OLDPWD"));
            case "eval" -> {
                if (!ShellWord.isKnown(first.split("[= ]", 2)[0]) && arguments.size() == 1) {
                    shell.host.cannotFollow(shell.line, "what eval makes of " + ShellWord.shown(first), false);
                }
                shell.follow(asScript(String.join(" ", arguments), shell.line));
            }
            case "source", "." -> source(first, operands.stream().skip(1).toList());
            case "echo" -> {
                String text = String.join(" ", operands);
                shell.print(
                        (arguments.contains("-e") ? unescaped(text) : text) + (arguments.contains("-n") ? "" : "\n"));
            }
            case "printf" -> {
                if (arguments.contains("-v")) {
                    shell.set(first, Setting.UNKNOWN + "$" + first);
                }
                shell.print(first.contains("%") || arguments.contains("-v") ? Setting.UNKNOWN : unescaped(first));
            }
            default -> {
                shell.print(program(FilenameUtils.getName(name.replace('\0', '?')), words, arguments, operands));
                return Truth.UNKNOWN;
            }
        }
        return Truth.TRUE;
    }

    /** Returns what it prints. */
    private String program(String name, List<ShellWord> words, List<String> arguments, List<String> operands) {
        ShellWord input = shell.input;
        String first = operands.isEmpty() ? "" : operands.get(0);
        String last = operands.isEmpty() ? "" : operands.get(operands.size() - 1);
        if (name.matches("cat|tee") && input != null && (operands.isEmpty() || name.equals("tee"))) {
            operands.forEach(file -> shell.write(file, input.text(), arguments.contains("-a")));
            return input.text();
        } else if (name.equals("seq") && String.join(" ", arguments).matches("-?\\d{1,9}( -?\\d{1,9}){0,2}")) {
            long step = operands.size() == 3 ? Long.parseLong(operands.get(1)) : 1;
            return String.join(
                    "\n",
                    Expansion.range(operands.size() == 1 ? 1 : Long.parseLong(first), step, Long.parseLong(last)));
        } else if (name.matches("pwd|realpath|readlink|dirname")) {
            return shell.absolute(name.equals("dirname") ? first + "/.." : first);
        } else if (name.matches("which|type") || (name.equals("command") && arguments.contains("-v"))) {
            return first;
        } else if (name.equals("expr")) {
            return Arithmetic.value(String.join(" ", arguments), shell);
        } else if (name.matches("cp|mv|ln")
                || (name.equals("sed") && arguments.stream().anyMatch(word -> word.startsWith("-i")))) {
            shell.write(last, Setting.UNKNOWN, false);
        } else if (name.matches("(ba|z|k)?sh|sbatch|qsub|bsub")) {
            int inline = Math.max(arguments.indexOf("-c"), arguments.indexOf("-lc"));
            Optional<ShellWord> script = inline >= 0 && inline + 1 < arguments.size()
                    ? Optional.of(words.get(inline + 2))
                    : shell.written(last)
                            .map(text -> new ShellWord(text, shell.line))
                            .or(() -> Optional.ofNullable(input));
            if (script.isPresent()) {
                shell.input = null;
                shell.subshell(own ->
                        own.follow(asScript(script.get().text(), script.get().line())));
                return Setting.UNKNOWN;
            }
        }
        shell.host.program(words);
        return Setting.UNKNOWN;
    }

    /** An expanded text for the shell to read again, in which what is unknown stays so. */
    private static ShellWord asScript(String text, int line) {
        String marked = Setting.UNKNOWN + "$";
        return new ShellWord(
                text.replace(marked + "(...)", marked + "...")
                        .replace(marked + "((...))", marked + "...")
                        .replace(marked, Setting.UNKNOWN + "\\$"),
                line);
    }

    private static String unescaped(String text) {
        return text.replace("\\n", "\n").replace("\\t", "\t");
    }

    private void source(String path, List<String> arguments) {
        if (SET_UP.matcher(path).matches()) {
            return;
        }
        Optional<String> written = shell.written(path);
        Optional<Path> file = written.isPresent() ? Optional.empty() : shell.locate(path);
        String text = written.or(() -> file.map(InputFiles::text)).orElse(Setting.UNKNOWN);
        if (ShellWord.isKnown(text)) {
            String name = file.map(Path::toString).orElse(path);
            ShellCommand body =
                    own -> within(name, inner -> inner.follow(new ShellWord(text.replace("\r\n", "\n"), 1)));
            if (arguments.isEmpty()) {
                shell.call(body);
            } else {
                called(body, arguments);
            }
        } else {
            shell.host.cannotFollow(shell.line, "what " + ShellWord.shown(path) + " sets: it is not here", false);
        }
    }

    private Truth within(String file, ShellCommand body) {
        String outer = shell.file;
        shell.file = file;
        Truth result = body.run(shell);
        shell.file = outer;
        return result;
    }

    private Truth called(ShellCommand body, List<String> arguments) {
        Map<String, Optional<ShellVariable>> outer = hidden;
        hidden = new HashMap<>();
        hide("@", hidden);
        hide("#", hidden);
        setArguments(arguments);
        Truth result = shell.call(body);
        restore(hidden);
        hidden = outer;
        return result;
    }

    private void setArguments(List<String> arguments) {
        Map<String, String> elements = new LinkedHashMap<>();
        arguments.forEach(argument -> elements.put(Integer.toString(elements.size()), argument));
        shell.put("@", elements);
        shell.set(
                "#",
                arguments.contains(Setting.UNKNOWN + "$@")
                        ? Setting.UNKNOWN + "$#"
                        : Integer.toString(arguments.size()));
    }

    private void set(List<String> arguments) {
        String all = String.join(" ", arguments);
        if (all.matches("(?s)\\w+ ?=.*")) {
            // This is csh.
            shell.set(all.split("[ =]", 2)[0], all.split("=", 2)[1].strip());
        } else if (all.matches("[-+](\\w*a\\w*( .*)?|o allexport)")) {
            exportsAll = all.startsWith("-");
        } else if (all.matches("(?s)(--( |$)|[^-+]).*")) {
            setArguments(arguments.subList(all.startsWith("--") ? 1 : 0, arguments.size()));
        }
    }

    private void unset(String name) {
        if (ShellWord.isKnown(name)) {
            shell.state.variables.put(name, ShellVariable.UNSET);
        }
    }

    private Truth declare(List<ShellWord> words) {
        String command = words.get(0).text();
        StringBuilder flags = new StringBuilder(command.equals("export") ? "x" : "");
        for (ShellWord word : words.subList(1, words.size())) {
            shell.line = word.line();
            boolean plain = ASSIGNMENT.matcher(word.text()).matches();
            for (ShellWord each : plain ? List.of(word) : shell.expansion.fields(List.of(word))) {
                String name = nameIn(each.text());
                if (name.startsWith("-")) {
                    flags.append(name);
                    continue;
                } else if (!ShellWord.isKnown(name) && !name.startsWith(Parameters.ENVIRONMENT_PREFIX)) {
                    shell.host.cannotFollow(word.line(), "what " + ShellWord.shown(name) + " exports", false);
                    continue;
                }
                if (command.equals("local")) {
                    hide(name, hidden);
                }
                if (flags.indexOf("A") >= 0) {
                    shell.state.variables.put(name, new ShellVariable(Map.of(), false, true, shell.file, word.line()));
                }
                if (plain) {
                    assign(each, false);
                } else if (each.text().contains("=")) {
                    shell.set(name, each.text().split("=", 2)[1]);
                } else if (command.equals("local") && flags.isEmpty()) {
                    shell.put(name, Map.of());
                }
                if (flags.indexOf("x") >= 0) {
                    shell.state.variables.put(name, shell.state.variable(name).exported(flags.indexOf("n") < 0));
                }
            }
        }
        return Truth.TRUE;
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
        Map<String, String> elements =
                new LinkedHashMap<>(shell.state.variable(name).elements());
        if (value.startsWith("(") && value.endsWith(")")) {
            elements.keySet().removeIf(key -> !appends);
            for (ShellWord item : new ShellParser(value.substring(1, value.length() - 1), word.line()).words()) {
                Matcher keyed = KEYED.matcher(item.text());
                if (keyed.matches()) {
                    elements.put(
                            shell.expansion.whole(new ShellWord(keyed.group(1), item.line())),
                            shell.expansion.whole(new ShellWord(keyed.group(2), item.line())));
                } else {
                    shell.expansion
                            .fields(List.of(item))
                            .forEach(field -> elements.put(Integer.toString(elements.size()), field.text()));
                }
            }
        } else {
            String key = parts.group(2) == null
                    ? "0"
                    : shell.expansion.key(shell.state.variable(name), new ShellWord(parts.group(2), word.line()));
            elements.put(
                    key,
                    (appends ? elements.getOrDefault(key, "") : "")
                            + shell.expansion.whole(new ShellWord(value, word.line())));
            shell.spend(elements.getOrDefault(key, "").length() / 10);
        }
        shell.line = word.line();
        shell.put(name, elements);
        if (exports || exportsAll) {
            shell.state.variables.put(name, shell.state.variable(name).exported(true));
        }
    }

    private void hide(String name, Map<String, Optional<ShellVariable>> before) {
        before.putIfAbsent(name, Optional.ofNullable(shell.state.variables.get(name)));
    }

    private void restore(Map<String, Optional<ShellVariable>> before) {
        before.forEach((name, variable) -> shell.state.variables.compute(name, (key, now) -> variable.orElse(null)));
    }
}
