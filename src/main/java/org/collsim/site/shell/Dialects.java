package org.collsim.site.shell;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.text.Words;

/** Rewrites csh scripts and module files as sh, line for line, so that one reader follows them all. */
public final class Dialects {
    /** The command that stands for something outside a dialect's subset. */
    static final String UNSUPPORTED = "@unsupported";

    /** A value that is not known. */
    static final String UNKNOWN_VALUE = "\"${-}\"";

    /** A condition that is not known. */
    static final String UNKNOWN_TEST = "[ " + UNKNOWN_VALUE + " ]";

    /** Commands of module files that set no variable. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(module-)?whatis|help|puts|family|conflict|prereq\\w*|add_property|extensions|Lmod(Message|Warning)|(un)?set[-_]alias|proc|global|module-(version|alias)|(always_|try_|un)?load|depends[-_]on|module|remove[-_]path");

    private Dialects() {}

    /** Whether it is a module file, or what {@code module show} prints of one. */
    public static boolean isModule(String text) {
        return !text.startsWith("#!")
                && Pattern.compile("(?m)^#%Module|^[^#\n]*\\b((set|push)env[\\s({]|prepend[-_]path)")
                        .matcher(text)
                        .find();
    }

    static String asSh(String name, String written) {
        String text = written.replace("\r\n", "\n").replace('\r', '\n').replace('\u00a0', ' ');
        if (text.matches("(?s)#![^\n]*csh\\b.*")
                || name.endsWith("csh")
                || (isModule(text) && text.matches("(?s)(?!#%)(.*\n)?[ \t]*(mpirun|mpiexec|srun|endif)\\b.*"))) {
            return text.lines().map(Dialects::ofCsh).collect(joining("\n"));
        } else if (!isModule(text)) {
            // A pasted command may come with its prompt.
            return text.replaceAll("(?m)^(\\[?\\w+@[^$\n]*)?\\$ ", "");
        }
        // The output of module show starts with the file's name between lines of dashes.
        String commands = text.replaceAll("(?m)^[ \t]*(-{5,}|/\\S+:)[ \t]*$", "");
        boolean lua = !text.startsWith("#%")
                && Pattern.compile("(env|_path|whatis)\\s*[({]").matcher(text).find();
        return lua ? new LuaModule(commands).asSh() : TclModule.asSh(commands, 0);
    }

    private static String ofCsh(String line) {
        String code = line.strip();
        Matcher branch = Pattern.compile("(else\\s+)?if\\s*\\((.*?)\\)\\s*(then\\b.*|[^)]*)")
                .matcher(code);
        if (code.matches(
                "(@|while|switch|goto|alias|repeat|onintr)\\s.*|[^#]*\\$\\{?\\w+(\\[|:[a-z]).*|set\\s.*=.*\\s\\w+\\s*=.*")) {
            return unsupported(code);
        } else if (branch.matches()) {
            return (branch.group(1) == null ? "if " : "elif ") + test(branch.group(2), word -> word) + "; then"
                    + (branch.group(3).startsWith("then") ? "" : " " + ofCsh(branch.group(3)) + "; fi");
        }
        return code.replaceFirst("^setenv\\s+(\\S+)\\s*", "export $1=")
                .replaceFirst("^unsetenv\\b", "unset")
                .replaceFirst("^set\\s+(\\w+)\\s*=\\s*\\((.*)\\)", "$1=\"$2\"")
                .replaceFirst("^set\\s+(\\w+)\\s*=?\\s*", "$1=")
                .replaceFirst("^foreach\\s+(\\w+)\\s*\\((.*)\\)", "for $1 in $2; do")
                .replaceFirst("^endif\\b", "fi")
                .replaceFirst("^end\\b", "done");
    }

    /** A condition of csh or Tcl as a test of sh, which is unknown unless it compares two words. */
    static String test(String condition, UnaryOperator<String> asWordOfSh) {
        String[] words = condition.strip().split("\\s+", -1);
        return words.length == 3
                ? comparison(asWordOfSh.apply(words[0]), words[1], asWordOfSh.apply(words[2]))
                : UNKNOWN_TEST;
    }

    /** A test on two words of sh, which is unknown unless it is one for equality. */
    static String comparison(String left, String operator, String right) {
        return operator.matches("==|eq|[!~]=|ne")
                ? "[ " + left + (operator.matches("==|eq") ? " = " : " != ") + right + " ]"
                : UNKNOWN_TEST;
    }

    /** What both kinds of module file can do, on words of sh.
     *
     * @param separator between the parts of a path
     */
    static String command(String name, List<String> words, String separator) {
        String variable = words.isEmpty() ? "" : words.getFirst().replaceAll("[\"']", "");
        if (name.matches("(set|push)env") && words.size() >= 2) {
            return "export " + words.getFirst() + "=" + words.get(1);
        } else if (name.matches("(pre|ap)pend[-_]path") && words.size() >= 2 && variable.matches("\\w+")) {
            String old = "${" + variable + "}";
            String joint = "${" + variable + ":+" + separator + "}";
            return "export " + variable + "="
                    + (name.startsWith("pre") ? words.get(1) + joint + old : old + joint + words.get(1));
        }
        return name.equals("unsetenv")
                ? "unset " + String.join(" ", words)
                : HARMLESS.matcher(name).matches() && !variable.startsWith("OMPI_MCA") ? ":" : unsupported(name);
    }

    static String unsupported(String what) {
        return UNSUPPORTED + " " + Words.shellQuote(what);
    }
}
