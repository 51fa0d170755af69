package org.collsim.site.shell;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.Setting;
import org.collsim.site.shell.ShellState.ShellVariable;

/** Commands that are not the shell's own: other scripts, programs that start programs, and a few whose effect is known. */
final class Programs {
    private static final String SHELLS = "(ba|da|z|k|t?c)?sh|sbatch|qsub|bsub";

    /** These start the rest of their command line in the same environment. */
    private static final Pattern PASSES_ON = Pattern.compile(
            "time|timeout|nice|ionice|nohup|setsid|stdbuf|numactl|taskset|perf|salloc|singularity|apptainer");

    /** These start nothing, and write to none of their arguments. */
    private static final Pattern READS = Pattern.compile(
            "cat|ls|ldd|[ef]?grep|head|tail|wc|diff|file|stat|man|md5sum|sha\\d+sum|chmod|mkdir|rm|pkill|killall|pgrep|whereis|hash|ompi_info|collsim|log\\w*|c?make|configure|basename|dirname|readlink|realpath|touch|scontrol|mail");

    private static final Pattern MAY_LAUNCH =
            Pattern.compile("(?s)(.*[^\\w-])?(mpirun|mpiexec|srun|-?-mca|(ba)?sh)(\\W.*)?");

    private final Shell shell;

    Programs(Shell shell) {
        this.shell = shell;
    }

    Truth run(List<ShellWord> words) {
        shell.print(output(words));
        return Truth.UNKNOWN;
    }

    private String output(List<ShellWord> words) {
        String path = words.getFirst().text();
        String name = path.substring(path.lastIndexOf('/') + 1);
        List<String> arguments = Builtins.texts(words);
        String all = String.join(" ", arguments);
        String input = shell.input == null ? Setting.UNKNOWN : shell.input.text();
        if (name.equals("cat") && !all.startsWith("-")) {
            return arguments.isEmpty()
                    ? input
                    : arguments.stream().map(shell::content).collect(joining());
        } else if (name.equals("seq") && all.matches("\\d{1,9}( -?\\d{1,9}){0,2}")) {
            long[] numbers = arguments.stream().mapToLong(Long::parseLong).toArray();
            return Expansion.range(
                            numbers.length == 1 ? 1 : numbers[0],
                            numbers.length == 3 ? numbers[1] : 1,
                            numbers[numbers.length - 1])
                    .stream()
                    .map(number -> number + "\n")
                    .collect(joining());
        } else if (name.equals("pwd") || (name.equals("dirname") && all.matches("/.+/[^/]+"))) {
            return shell.absolute(name.equals("pwd") ? "." : all + "/..") + "\n";
        } else if (name.matches("which|type|command")) {
            return Setting.UNKNOWN + "$PATH/" + all.substring(all.lastIndexOf(' ') + 1);
        } else if (name.equals("env")) {
            shell.subshell(own -> env(words.subList(1, words.size())));
        } else if (name.matches("cp|mv|ln|rsync|install") && arguments.size() > 1) {
            copy(
                    arguments.stream().filter(word -> !word.startsWith("-")).toList(),
                    name.equals("cp") && all.matches("(-[fpv]+ )*[^-].*"));
        } else if (PASSES_ON.matcher(name).matches() && !all.matches(".*(-cleanenv|-containall|-env|(^| )-[eC] ).*")) {
            IntStream.range(1, words.size())
                    .filter(i -> startsMore(words.get(i).text()) || i + 1 == words.size())
                    .findFirst()
                    .ifPresent(i -> output(words.subList(i, words.size())));
        } else if (name.matches(SHELLS)) {
            child(own -> script(words.subList(1, words.size()), name.endsWith("sh")));
        } else if (isScript(path)) {
            child(own -> file(words));
        } else if (!READS.matcher(name).matches() && !shell.host.program(words)) {
            unknown(path, name, arguments);
        }
        return Setting.UNKNOWN;
    }

    /** A program that collsim does not know may start a job, or rewrite a file that it is given. */
    private void unknown(String path, String name, List<String> arguments) {
        if (!ShellWord.isKnown(name)
                || (path.startsWith(".")
                        && path.contains("/")
                        && shell.locate(path).isEmpty())
                || (!name.matches("sed|awk|tee|tar") && arguments.stream().anyMatch(MAY_LAUNCH.asMatchPredicate()))
                || (path.contains("/")
                        && interpreted(path)
                                .filter(MAY_LAUNCH.asMatchPredicate())
                                .isPresent())) {
            shell.cannotFollow("what " + ShellWord.shown(path) + " starts", false);
        }
        if (!name.matches("sed|awk|sort|cut")
                || arguments.stream().anyMatch(word -> word.matches("-\\w*[io].*|--in-place.*"))) {
            arguments.stream()
                    .map(word -> word.replaceFirst("^[\\w-]*=", ""))
                    .filter(word -> shell.written(word).isPresent()
                            || shell.locate(word).isPresent())
                    .forEach(file -> shell.write(file, Setting.UNKNOWN, false));
        }
    }

    private boolean startsMore(String word) {
        return word.matches("(.*/)?(env|" + SHELLS + "|mpirun.*|mpiexec.*|\\w+run)|\\./.*") || isScript(word);
    }

    private boolean isScript(String path) {
        Optional<String> start = shell.written(path).or(() -> interpreted(path));
        return path.matches(".*\\.(ba|c)?sh")
                || (path.contains("/")
                        && start.filter(text -> text.matches("(?s)#![^\n]*sh\\b.*"))
                                .isPresent());
    }

    /** The text of a file on this machine that may name an interpreter. */
    private Optional<String> interpreted(String path) {
        return shell.locate(path).filter(Programs::startsWithInterpreter).map(InputFiles::text);
    }

    private static boolean startsWithInterpreter(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.read() == '#';
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** A new shell keeps only what is exported. */
    private void child(ShellCommand command) {
        int testing = shell.testing;
        shell.testing = 0;
        shell.subshell(own -> {
            shell.state.variables.replaceAll((name, variable) ->
                    variable.exported() || name.matches(">.*|.* .*") ? variable : ShellVariable.UNSET);
            return shell.nested(command);
        });
        shell.testing = testing;
    }

    /** @param ofShell false for the arguments of a command that submits a job */
    private Truth script(List<ShellWord> words, boolean ofShell) {
        List<ShellWord> operands =
                words.stream().dropWhile(word -> word.text().startsWith("-")).toList();
        String flags = words.subList(0, words.size() - operands.size()).stream()
                .map(ShellWord::text)
                .collect(joining());
        ShellWord text = flags.matches("(-[lexuv]+)*-[lexuv]*c") && !operands.isEmpty()
                ? operands.getFirst()
                : operands.isEmpty() ? shell.input : null;
        if (!flags.matches(ofShell ? "(-[lexuvcs]+|--login)*" : "(--parsable|--wait)*")
                || (text == null ? operands.isEmpty() : !text.isKnown())) {
            shell.cannotFollow("what this script does", false);
            return Truth.UNKNOWN;
        }
        shell.input = null;
        if (text == null) {
            return file(operands);
        }
        return shell.builtins.called(
                own -> own.follow(text),
                operands.stream().skip(2).map(ShellWord::text).toList(),
                null);
    }

    /** Follows the script that the first word names. */
    private Truth file(List<ShellWord> words) {
        String path = words.getFirst().text();
        shell.set("0", shell.absolute(path));
        return shell.builtins.include(path, Builtins.texts(words), false);
    }

    private Truth env(List<ShellWord> words) {
        for (int i = 0; i < words.size(); i++) {
            String[] sides = words.get(i).text().split("=", 2);
            shell.line = words.get(i).line();
            if (sides[0].equals("-i")) {
                shell.state.variables.replaceAll((name, variable) -> variable.exported(false));
            } else if (sides[0].equals("-u")
                    && i + 1 < words.size()
                    && words.get(i + 1).isKnown()) {
                shell.state.variables.put(words.get(++i).text(), ShellVariable.UNSET);
            } else if (sides[0].startsWith("-") || (!ShellWord.isKnown(sides[0]) && i + 1 < words.size())) {
                shell.cannotFollow("what env makes of " + ShellWord.shown(sides[0]), true);
            } else if (sides.length == 2) {
                shell.export(sides[0], sides[1]);
            } else {
                return run(words.subList(i, words.size()));
            }
        }
        return Truth.UNKNOWN;
    }

    /** The target may be a file or a folder. */
    private void copy(List<String> paths, boolean plain) {
        String target = paths.isEmpty() ? "" : paths.getLast();
        for (String source : paths.subList(0, Math.max(0, paths.size() - 1))) {
            String name = source.substring(source.lastIndexOf('/') + 1);
            boolean single = plain && ShellWord.isKnown(name);
            String text = single ? shell.content(source) : Setting.UNKNOWN;
            shell.write(target + "/" + name, text, false);
            if (!single || !(target.matches("\\.|.*/") || new File(shell.absolute(target)).isDirectory())) {
                shell.write(target, text, false);
            }
        }
    }
}
