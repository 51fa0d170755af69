package org.collsim.site.shell;

import static java.util.Objects.requireNonNullElse;
import static org.collsim.site.shell.ShellWord.unknown;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.site.shell.Quoting.Unreadable;
import org.collsim.site.shell.ShellCommand.GuardedCommand;
import org.collsim.site.shell.ShellCommand.Joined;
import org.collsim.site.shell.ShellCommand.Redirection;
import org.collsim.site.shell.ShellState.Jump;
import org.collsim.site.shell.ShellState.ShellVariable;
import org.jspecify.annotations.Nullable;

/** Goes through a script's control flow. Where a condition is unknown it takes both ways, and keeps what they share. */
public final class Shell {
    /** Is told what the script does. */
    public interface ShellHost {
        /** A command that is not built in, a function or a script. True if it is one that the host knows. */
        boolean program(List<ShellWord> words);

        /** Something on that line could not be followed.
         *
         * @param inThisShell whether it may have changed the script's variables
         */
        void cannotFollow(int line, String what, boolean inThisShell);
    }

    /** A longer loop is taken for one of unknown length. */
    static final int MAX_ROUNDS = 1000;

    /** In characters and variables handled, beyond a share for each character of the script: about a second. */
    private static final long MAX_WORK = 20_000_000;

    static final int WORK_OF_A_COMMAND = 100;
    private static final String FROM_HERE = "what the script does from here on: ";

    final Expansion expansion = new Expansion(this);
    final ShellHost host;
    ShellState state = new ShellState(Map.of());
    String file = "";
    int line;

    /** The here-document of the current command. */
    @Nullable
    ShellWord input;

    final Builtins builtins = new Builtins(this);

    /** Ways that left an unknown branch by a jump, and join again where it lands. */
    private final List<ShellState> jumped = new ArrayList<>();

    private @Nullable StringBuilder output;
    private boolean rehearsing;
    private int depth;
    private long work;
    private final Map<Question, Boolean> answers;
    private final Set<Question> asked = new LinkedHashSet<>();
    private final boolean knowsEnvironment;

    /** Above 0 where a condition may come out differently each time, so that it has no one answer. */
    private int repeating;

    /** Above 0 where {@code set -e} does not hold. */
    int testing;

    int exitLine;

    /**
     * @param environment if it is not empty, it is all that the script inherits
     * @param answers the way to take at those conditions
     */
    public Shell(ShellHost host, Map<String, String> environment, Map<Question, Boolean> answers) {
        this.host = host;
        this.answers = answers;
        knowsEnvironment = !environment.isEmpty();
        environment.forEach(this::export);
    }

    /** @param keeps whether, at its end, later scripts are to see what this one sets */
    public void run(String name, String text, Map<String, String> provided, BooleanSupplier keeps) {
        work = -(long) WORK_OF_A_COMMAND * text.length() - 10L * state.variables.size();
        ShellState before = copy();
        file = name;
        line = 0;
        provided.forEach(this::export);
        try {
            follow(new ShellWord(Dialects.asSh(name, text), 1));
        } catch (Unreadable stop) {
            work = Long.MIN_VALUE;
            cannotFollow(FROM_HERE + stop.getMessage(), true);
        } catch (InputException tooDeep) {
            throw InputException.at(file, line, "" + tooDeep.getMessage());
        }
        state = keeps.getAsBoolean() ? state : before;
        state.jump = Jump.NONE;
        file = name;
        work = Long.MIN_VALUE;
        depth = 0;
        rehearsing = false;
        repeating = testing = 0;
        jumped.clear();
        state.variables.keySet().removeAll(List.of("-a", "-e"));
    }

    /** The conditions that it came to and had no answer for, in order. */
    public List<Question> openQuestions() {
        return asked.stream().filter(question -> !answers.containsKey(question)).toList();
    }

    /** The line of the last {@code exit} that it met, or 0. */
    public int exitLine() {
        return exitLine;
    }

    /** Follows the command that a launcher starts on each rank, which may be a wrapper around the program. */
    public void runOnRanks(List<ShellWord> words) {
        repeating++;
        subshell(own -> builtins.programs.run(words));
        repeating--;
    }

    /** Whether the variable's value is the caller's, and so unknown. Parameters of Open MPI are taken to be unset. */
    boolean isInherited(String name) {
        return !state.variables.containsKey(name)
                && !name.startsWith(Parameters.ENVIRONMENT_PREFIX)
                && !(knowsEnvironment
                        && !name.matches("@|RANDOM|SECONDS|HOSTNAME|.*ID|(SLURM|PBS|LSB|SGE|OMPI|PMI|BASH).*"));
    }

    Truth test(ShellCommand condition) {
        testing++;
        Truth result = condition.run(this);
        testing--;
        return result;
    }

    /** The answer that was given for a condition which the script leaves open, if there is one. */
    Truth decide(Truth status, ShellWord condition) {
        if (status != Truth.UNKNOWN || repeating > 0) {
            return status;
        }
        for (int repeat = 0; ; repeat++) {
            spend(1);
            Question question = new Question(file, condition.line(), condition.text(), repeat);
            if (asked.add(question)) {
                return answers.containsKey(question) ? Truth.of(answers.get(question)) : status;
            }
        }
    }

    public String file() {
        return file;
    }

    public int line() {
        return line;
    }

    /** Whether this is a first pass through a loop, made only to learn what the loop changes. */
    public boolean isRehearsing() {
        return rehearsing;
    }

    public Map<String, ShellVariable> variables() {
        spend(state.variables.size());
        return Collections.unmodifiableMap(state.variables);
    }

    /** A variable's value, marked as unknown if the caller gives it. */
    public String value(String name) {
        ShellVariable variable = state.variables.get(name);
        return variable == null ? unknown(name) : variable.text();
    }

    /** The name from the root, as seen from the script's current folder. */
    public String absolute(String path) {
        return requireNonNullElse(
                FilenameUtils.normalizeNoEndSeparator(
                        (path.startsWith("/") ? path : value("PWD") + "/" + path).replace('\0', '?')),
                path);
    }

    /** What the script has written to a file, which may be unknown. */
    public Optional<String> written(String path) {
        String name = absolute(path);
        String text = state.variable(">" + name).value();
        // A folder that was copied to may hold anything.
        for (int end = name.lastIndexOf('/'); text == null && end > 0; end = name.lastIndexOf('/', end - 1)) {
            text = isSet(">" + name.substring(0, end)) ? Setting.UNKNOWN : null;
        }
        return Optional.ofNullable(text);
    }

    /** What a file holds at this point of the script, which may be unknown. */
    public String content(String path) {
        return written(path)
                .or(() -> locate(path)
                        .filter(found -> found.toFile().length() <= InputFiles.MAX_BYTES)
                        .map(InputFiles::text))
                .orElse(Setting.UNKNOWN);
    }

    /** The file on this machine. A job starts where it is submitted, which may be here and not beside its script. */
    public Optional<Path> locate(String path) {
        String start = value("SLURM_SUBMIT_DIR") + "/";
        String here = Path.of("").toAbsolutePath() + "/";
        String absolute = absolute(path);
        return Stream.of(absolute, absolute.startsWith(start) ? here + absolute.substring(start.length()) : absolute)
                .filter(name -> ShellWord.isKnown(name) && new File(name).isFile())
                .findFirst()
                .map(name -> Path.of(name.startsWith(here) ? name.substring(here.length()) : name));
    }

    /** The path of the file on this machine, or the given one if there is no such file. */
    public String localName(String path) {
        return locate(path).map(Path::toString).orElse(path);
    }

    public void set(String name, String value) {
        put(name, Map.of("0", value));
    }

    void export(String name, String value) {
        set(name, value);
        setExported(name, true);
    }

    void setExported(String name, boolean exported) {
        state.variables.put(name, state.variable(name).exported(exported));
    }

    boolean isSet(String name) {
        return state.variable(name).value() != null;
    }

    /** Reports something on the current line. */
    void cannotFollow(String what, boolean inThisShell) {
        host.cannotFollow(line, what, inThisShell);
    }

    void put(String name, Map<String, String> elements) {
        spend(elements.size());
        ShellVariable old = state.variable(name);
        if ("readonly".equals(state.variable("=" + name).value())) {
            throw new Unreadable(name + " is read-only");
        }
        String exportsAll = state.variable("-a").text();
        boolean ordinary = name.matches("\\w+");
        boolean exact = !ordinary || (ShellWord.isKnown(exportsAll) && !isSet("=" + name));
        state.variables.put(
                name,
                new ShellVariable(
                        exact ? elements : Map.of("0", unknown(name)),
                        old.exported() || (ordinary && !exportsAll.isEmpty()),
                        old.associative(),
                        file,
                        line));
    }

    void print(String text) {
        spend(text.length());
        if (output != null) {
            output.append(text);
        }
    }

    void spend(long amount) {
        work += amount;
        if (work > MAX_WORK || amount > InputFiles.MAX_BYTES) {
            throw new Unreadable("it takes too many steps");
        }
    }

    /** Parses and follows a text, a command at a time as the shell does. */
    Truth follow(ShellWord text) {
        spend(text.text().length());
        ShellParser parser = new ShellParser(text.text(), text.line());
        return nested(own -> {
            Truth last = Truth.TRUE;
            while (state.jump == Jump.NONE) {
                ShellCommand command;
                try {
                    command = parser.next();
                } catch (Unreadable stop) {
                    // What sourced or substituted this text goes on.
                    host.cannotFollow(parser.line(), FROM_HERE + stop.getMessage(), true);
                    print(Setting.UNKNOWN);
                    return Truth.UNKNOWN;
                } catch (InputException tooDeep) {
                    line = parser.line();
                    throw tooDeep;
                }
                if (command == null) {
                    break;
                }
                last = command.run(this);
            }
            return last;
        });
    }

    Truth nested(ShellCommand command) {
        // The script itself is one level.
        if (depth > InputFiles.MAX_NESTING + 1) {
            throw new Unreadable("its calls nest deeper than " + InputFiles.MAX_NESTING);
        }
        spend(WORK_OF_A_COMMAND);
        depth++;
        Truth result = command.run(this);
        depth--;
        return result;
    }

    Truth sequence(List<ShellCommand> commands) {
        Truth last = Truth.TRUE;
        for (int i = 0; i < commands.size() && state.jump == Jump.NONE; i++) {
            last = commands.get(i).run(this);
        }
        return last;
    }

    Truth chain(List<Joined> links) {
        List<ShellState> skipped = new ArrayList<>();
        Truth status = Truth.TRUE;
        for (int i = 0; i < links.size(); i++) {
            Joined link = links.get(i);
            if (!skipped.isEmpty() && link.needs() != links.get(i - 1).needs()) {
                join(skipped);
                skipped.clear();
                status = Truth.UNKNOWN;
            }
            if (status != link.needs().not() && state.jump == Jump.NONE) {
                if (status == Truth.UNKNOWN) {
                    skipped.add(copy());
                }
                status = i + 1 == links.size() ? link.command().run(this) : decide(test(link.command()), link.text());
            }
        }
        join(skipped);
        return skipped.isEmpty() ? status : Truth.UNKNOWN;
    }

    Truth choose(List<GuardedCommand> arms) {
        List<ShellState> ends = new ArrayList<>();
        for (GuardedCommand arm : arms) {
            Truth taken = decide(test(arm.test()), arm.condition());
            if (taken == Truth.TRUE && ends.isEmpty()) {
                return arm.body().run(this);
            } else if (taken != Truth.FALSE) {
                ShellState before = copy();
                arm.body().run(this);
                if (taken == Truth.TRUE) {
                    break;
                }
                ends.add(state);
                state = before;
            }
        }
        join(ends);
        return Truth.UNKNOWN;
    }

    Truth each(ShellWord name, List<ShellWord> items, ShellCommand body) {
        List<ShellWord> values = expansion.fields(items);
        int outer = jumped.size();
        for (int i = 0; i < values.size() && state.jump == Jump.NONE; i++) {
            String item = values.get(i).text();
            boolean known = ShellWord.isKnown(item) && !item.contains("[");
            ShellCommand round = own -> {
                line = name.line();
                set(name.text(), known ? item : Setting.UNKNOWN + ShellWord.shown(item));
                return round(body);
            };
            if (known) {
                round.run(this);
            } else {
                anyNumberOf(round);
            }
        }
        return land(Jump.BREAK, outer);
    }

    Truth repeat(ShellCommand test, ShellWord condition, ShellCommand body, ShellCommand step) {
        int outer = jumped.size();
        ShellCommand round = _ -> round(body);
        for (int rounds = 0; state.jump == Jump.NONE; rounds++) {
            Truth goesOn = test(test);
            if (goesOn == Truth.FALSE || (rounds == 0 && decide(goesOn, condition) == Truth.FALSE)) {
                break;
            } else if (goesOn == Truth.UNKNOWN || rounds == MAX_ROUNDS || jumped.size() > outer) {
                anyNumberOf(own -> sequence(List.of(round, step, inner -> test(test))));
                break;
            }
            sequence(List.of(round, step));
        }
        return land(Jump.BREAK, outer);
    }

    private Truth round(ShellCommand body) {
        int outer = jumped.size();
        nested(body);
        return land(Jump.CONTINUE, outer);
    }

    /** Rehearses until a further round changes nothing more, and then makes one round for real. */
    private void anyNumberOf(ShellCommand round) {
        boolean was = rehearsing;
        repeating++;
        for (boolean settled = false; ; ) {
            rehearsing = was || !settled;
            ShellState before = copy();
            Set<String> unknown = state.unknownNames();
            round.run(this);
            join(List.of(before));
            if (settled) {
                break;
            }
            settled = unknown.containsAll(state.unknownNames());
        }
        repeating--;
    }

    /** Runs a function's body or a sourced file, which {@code return} leaves. */
    Truth call(ShellCommand body) {
        int outer = jumped.size();
        Truth result = body.run(this);
        boolean certain = jumped.size() == outer;
        land(Jump.RETURN, outer);
        return certain ? result : Truth.UNKNOWN;
    }

    private Truth land(Jump jump, int outer) {
        List<ShellState> since = jumped.subList(outer, jumped.size());
        List<ShellState> landing =
                since.stream().filter(way -> way.jump == jump).toList();
        since.removeIf(way -> way.jump == jump);
        landing.forEach(way -> way.jump = Jump.NONE);
        state.jump = state.jump == jump ? Jump.NONE : state.jump;
        join(landing);
        return Truth.UNKNOWN;
    }

    /** Goes on from the current state and these others. */
    private void join(List<ShellState> others) {
        for (ShellState other : others) {
            if (other.jump == state.jump) {
                spend(10L * state.variables.size());
                state.merge(other);
                continue;
            }
            // The way that jumps less far goes on from here.
            ShellState further = other;
            if (other.jump.compareTo(state.jump) < 0) {
                further = state;
                state = other;
            }
            if (further.jump != Jump.EXIT) {
                jumped.add(further);
            }
        }
        print(others.isEmpty() ? "" : Setting.UNKNOWN);
    }

    /** Runs a command in a subshell, whose only lasting effect is on the files that it writes. */
    Truth subshell(ShellCommand command) {
        ShellState outside = copy();
        int outer = jumped.size();
        int exit = exitLine;
        Truth result = command.run(this);
        result = state.jump == Jump.EXIT || exit != exitLine ? Truth.UNKNOWN : result;
        exitLine = exit;
        state.variables.forEach((name, variable) -> {
            if (name.startsWith(">")) {
                outside.variables.put(name, variable);
            }
        });
        jumped.subList(outer, jumped.size()).clear();
        state = outside;
        return result;
    }

    Truth pipeline(List<ShellCommand> stages) {
        ShellWord before = input;
        for (ShellCommand stage : stages) {
            int from = line;
            input = new ShellWord(outputOf(own -> subshell(inner -> test(stage))), from);
        }
        print(input == null ? "" : input.text());
        input = before;
        return Truth.UNKNOWN;
    }

    /** What a text prints, as in {@code $(...)}. */
    String outputOf(ShellWord text) {
        return outputOf(own -> subshell(inner -> test(same -> follow(text))));
    }

    private String outputOf(ShellCommand command) {
        StringBuilder outer = output;
        StringBuilder own = new StringBuilder();
        output = own;
        command.run(this);
        output = outer;
        return own.toString();
    }

    Truth redirected(ShellCommand command, List<Redirection> redirections) {
        ShellWord before = input;
        Redirection out = null;
        boolean diverted = false;
        for (Redirection each : redirections) {
            String operator = each.operator();
            if (operator.matches("<<-?")) {
                ShellWord document =
                        new ShellWord(each.document().toString(), each.target().line() + 1);
                input = each.target().text().matches("[\\w.-]+")
                        ? document.with(expansion.unsplit(document, true))
                        : document;
            } else if (operator.matches(">[>|]?")) {
                out = each;
            } else {
                String target = expansion.whole(each.target());
                if (operator.startsWith("<")) {
                    input = new ShellWord(
                            operator.equals("<")
                                    ? content(target)
                                    : operator.equals("<<<") ? target + "\n" : Setting.UNKNOWN,
                            line);
                }
                diverted |= operator.equals(">&");
            }
        }
        Truth[] result = new Truth[1];
        String path = out == null ? "" : expansion.whole(out.target());
        String printed = outputOf(own -> result[0] = command.run(this));
        input = before;
        if (out == null) {
            print(diverted ? Setting.UNKNOWN : printed);
        } else {
            write(path, printed, out.operator().equals(">>"));
        }
        return result[0];
    }

    void write(String path, String text, boolean appends) {
        String all = (appends ? content(path) : "") + text;
        spend(all.length() / 10);
        set(">" + absolute(path), ShellWord.isKnown(all) || !appends ? all : Setting.UNKNOWN);
    }

    private ShellState copy() {
        spend(2L * state.variables.size());
        ShellState copy = new ShellState(state.variables);
        copy.jump = state.jump;
        return copy;
    }
}
