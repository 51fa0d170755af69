package org.collsim.proof;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static org.collsim.mpi.Collective.BARRIER;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.search.Fixer;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.ParameterFile;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.plan.Suite;
import org.collsim.proof.Proof.ProofResult.Standing;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;

/**
 * Chooses calls in which a configuration's rule files and the default send visibly different messages, and tells from a
 * real run which of them it was. If Open MPI would ignore a file or a part of it, the rules that it was meant to contain are tested.
 */
public final class Proof {
    /** Bytes for each rank, in the order of trial: large enough to tell by their bytes, and then cheap. */
    private static final List<Long> SIZES = IntStream.rangeClosed(0, 24)
            .mapToObj(power -> 1L << power)
            .sorted(comparingDouble(bytes -> bytes < 1024 ? 8192.0 + 1024.0 / bytes : bytes))
            .toList();

    private final Configuration given;
    private final Configuration meant;

    /** A call that tests a file, and its size as OSU counts it. */
    record Trial(TestedFile file, Call call, long bytes) {}

    private Proof(Configuration given) {
        this.given = given;
        meant = asMeant(given);
    }

    /** Throws {@link InputException} if there is no rule file, or what it was meant to do is unclear. */
    public static Proof of(Configuration configuration) {
        return new Proof(configuration);
    }

    private static Configuration asMeant(Configuration given) {
        if (given.rules().isEmpty() && given.hanRules().isEmpty()) {
            throw new InputException("there is no rule file to prove; give --rules or --han-rules");
        }
        Configuration meant = given;
        if (given.rules().isPresent()) {
            meant = meant.with(TunedParameters.USE_DYNAMIC_RULES, "1")
                    .withRules(Fixer.fix(given.rules().get().text(), given.release()));
        }
        if (given.hanRules().isPresent()) {
            meant = meant.with(HanParameters.USE_FILE, "1")
                    .withHanRules(Fixer.fixHan(given.hanRules().get().text(), given.release()));
        }
        meant.whyIgnored().ifPresent(why -> {
            throw new InputException(why + "; what it should select is unclear, so fix it first");
        });
        return meant;
    }

    /** A bash script that makes the calls on that many ranks, under {@code pml_monitoring}. */
    public String job(int commSize, Suite suite, String results, String programs) {
        if (given.layout().listedRanks().isPresent()) {
            throw new InputException("a job needs --ppn and --map-by instead of --layout");
        }
        List<Trial> trials = trials(commSize).toList();
        if (trials.isEmpty()) {
            throw new InputException(nothingVisible(commSize) + "; try other --np or --ppn, and see collsim check");
        }
        return new ProofJob(given, suite, results, programs).text(trials);
    }

    /** Whether a job on that many ranks can show anything. */
    public boolean canTell(int commSize) {
        return given.layout().listedRanks().isEmpty()
                && trials(commSize).findFirst().isPresent();
    }

    private Stream<Trial> trials(int commSize) {
        Call shape = Call.ofBytes(BARRIER, commSize, 0).withLayout(given.layout());
        return Stream.of(TestedFile.values())
                .flatMap(file -> ruled(file).stream().flatMap(collective -> trial(file, collective, shape).stream()));
    }

    /** Reads the results of {@link #job}: one result for each section of each file, on each shape of job. */
    public List<ProofResult> read(List<Path> results) {
        Map<Call, List<MonitoredRun>> byShape = new LinkedHashMap<>();
        for (MonitoredRun run : MonitoredRun.read(results, Optional.empty())) {
            Call shape = Call.ofBytes(BARRIER, run.call().commSize(), 0)
                    .withLayout(run.call().layout());
            byShape.computeIfAbsent(shape, key -> new ArrayList<>()).add(run);
        }
        List<ProofResult> all = new ArrayList<>();
        byShape.forEach((shape, runs) -> {
            for (TestedFile file : TestedFile.values()) {
                for (Collective collective : Collective.values()) {
                    if (file.skips(given, meant, collective)) {
                        all.add(new ProofResult(
                                collective,
                                shape.commSize(),
                                OptionalLong.empty(),
                                Standing.NOT_IN_FORCE,
                                "Open MPI skips a section for it; collsim check says why",
                                file.toString()));
                    }
                }
                for (Collective collective : ruled(file)) {
                    List<ProofResult> seen = runs.stream()
                            .filter(run -> run.call().collective() == collective
                                    && !run.senders().isEmpty())
                            .filter(run ->
                                    run.controls().isEmpty() || run.controls().containsKey(file))
                            .map(run -> asRun(run).judge(file, run))
                            .toList();
                    all.addAll(seen.isEmpty() ? List.of(untested(file, collective, shape)) : seen);
                }
            }
        });
        all.sort(comparingInt(ProofResult::commSize).thenComparing(ProofResult::collective));
        return all;
    }

    /** Reads the files of a launch of one's own, which made this call some hundreds of times and little else. */
    public ProofResult read(List<Path> results, Call call) {
        MonitoredRun run = MonitoredRun.read(results, Optional.of(call.placed(given.layout())))
                .getFirst();
        TestedFile file = given.rules().isEmpty() || TestedFile.HAN.hasRules(meant, call.collective())
                ? TestedFile.HAN
                : TestedFile.TUNED;
        return asRun(run).judge(file, run);
    }

    /** The same files, with the release and the parameters that the run recorded. */
    private Proof asRun(MonitoredRun run) {
        if (!Files.exists(run.settings())) {
            return this;
        }
        ParameterFile recorded = ParameterFile.read(run.settings());
        Release release = recorded.version().map(Release::of).orElse(given.release());
        return new Proof(given.withRelease(release).withParameters(Parameters.of(release, recorded.settings())));
    }

    private ProofResult untested(TestedFile file, Collective collective, Call shape) {

        String reason = trial(file, collective, shape).isPresent()
                ? "its run left no .prof files; see its log"
                : nothingVisible(shape.commSize());
        return new ProofResult(
                collective, shape.commSize(), OptionalLong.empty(), Standing.CANNOT_TELL, reason, file.toString());
    }

    private static String nothingVisible(int commSize) {
        return "on " + commSize
                + " ranks, no valid call up to 16 MiB shows a difference between the file and the default";
    }

    private List<Collective> ruled(TestedFile file) {
        return Arrays.stream(Collective.values())
                .filter(collective -> file.hasRules(meant, collective))
                .toList();
    }

    private Optional<Trial> trial(TestedFile file, Collective collective, Call shape) {
        int commSize = shape.commSize();
        Selector with = Selector.of(meant);
        Selector without = Selector.of(file.removedFrom(meant));
        List<Long> sizes = collective == BARRIER ? List.of(0L) : SIZES;
        for (long each : sizes) {
            long bytes = collective.isReduceScatter() ? each * commSize : each;
            if ((collective.isReduction() && each < Float.BYTES) || each * commSize > Integer.MAX_VALUE) {
                continue;
            }
            Call call = Call.ofBytes(collective, commSize, bytes).withLayout(shape.layout());
            Execution tuned = Execution.of(with, call);
            Execution plain = Execution.of(without, call);
            if (sectionDecides(tuned, plain)
                    && traffic(tuned)
                            .flatMap(one -> traffic(plain).map(other -> one.differsVisiblyFrom(other, commSize)))
                            .orElse(false)) {
                return Optional.of(new Trial(file, call, bytes));
            }
        }
        return Optional.empty();
    }

    private ProofResult judge(TestedFile file, MonitoredRun run) {
        Call call = run.call();
        BiFunction<Standing, String, ProofResult> answer = (standing, reason) -> new ProofResult(
                call.collective(),
                call.commSize(),
                OptionalLong.of(call.osuBytes()),
                standing,
                reason,
                file.toString());
        // This file may be in force although the other is not.
        Configuration alone = (file == TestedFile.HAN ? TestedFile.TUNED : TestedFile.HAN).removedFrom(meant);
        Configuration files = Stream.of(meant, alone)
                .filter(each -> explains(execution(each, call), run))
                .findFirst()
                .orElse(meant);
        Execution tuned = execution(files, call);
        Execution plain = execution(file.removedFrom(files), call);
        String wanted = name(tuned.tree());

        if (explains(tuned, run)) {
            MonitoredRun control = run.controls().get(file);
            if (control == null || !control.senders().containsAll(run.senders())) {
                return answer.apply(
                        Standing.CANNOT_TELL, wanted + " ran, but no control run shows that the file chose it");
            }
            if (explains(tuned, control)) {
                return answer.apply(Standing.NOT_IN_FORCE, wanted + " ran, but it also runs without the file");
            }
            if (!sectionDecides(tuned, plain)) {
                return answer.apply(Standing.CANNOT_TELL, wanted + " ran, but this section does not change it");
            }
            return Stream.concat(Stream.of(plain), others(call).stream()).noneMatch(other -> explains(other, control))
                    ? answer.apply(
                            Standing.CANNOT_TELL,
                            wanted + " ran, but the control run shows no algorithm that collsim knows")
                    : answer.apply(Standing.IN_FORCE, wanted + " ran; the default is " + name(plain.tree()));
        }
        if (traffic(tuned).isEmpty()) {
            return answer.apply(Standing.CANNOT_TELL, "the file's " + wanted + " fails here, or is not modelled");
        }
        List<String> instead = explains(plain, run)
                ? List.of("the default, " + name(plain.tree()) + ",")
                : others(call).stream()
                        .filter(other -> explains(other, run))
                        .map(other -> name(other.tree()))
                        .distinct()
                        .toList();
        if (!instead.isEmpty()) {
            return answer.apply(Standing.NOT_IN_FORCE, String.join(" or ", instead) + " ran instead of " + wanted);
        }
        return answer.apply(
                Standing.CANNOT_TELL,
                run.seen().isQuiet(call.commSize())
                        ? "too few messages were counted: the run was short, or hcoll, UCC or the like served it"
                        : "the messages are not those of " + wanted + ", nor of any algorithm that collsim knows");
    }

    /** What a build with other defaults, or a forced algorithm, may have run. */
    private List<Execution> others(Call call) {
        Configuration plain = given.withoutRules();
        Selector untuned = Selector.of(plain);
        List<Execution> others =
                new ArrayList<>(List.of(Execution.of(untuned, call), execution(plain.withoutHan(), call)));
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(plain.release(), call.collective())) {
            others.add(Execution.of(untuned, call, plain.tuned().forcedChoice(algorithm)));
        }
        for (HanChoice choice : plain.han().variants(call.collective(), call.blockBytes())) {
            others.add(execution(plain.with(plain.han().forcing(choice)), call));
        }
        return others;
    }

    private static Execution execution(Configuration configuration, Call call) {
        return Execution.of(Selector.of(configuration), call);
    }

    private boolean explains(Execution execution, MonitoredRun run) {
        return traffic(execution)
                .filter(each -> each.explains(run.seen(), run.senders(), execution.size()))
                .isPresent();
    }

    private Optional<Traffic> traffic(Execution execution) {
        return Traffic.of(given, execution);
    }

    /** The algorithm that runs, with those of its sub-calls. */
    private String name(CallTree tree) {
        String component = tree.root().selection().component();
        String own = tree.root()
                .running()
                .map(algorithm ->
                        (algorithm instanceof Choice ? "" : component + " ") + algorithm.describe(given.release()))
                .orElse(tree.root().selection().describe(given.release()));
        List<String> inner = tree.nested().stream()
                .map(nested -> nested.call().name() + " " + name(nested))
                .distinct()
                .toList();
        return inner.isEmpty() ? own : own + " [" + String.join(", ", inner) + "]";
    }

    /** A difference only in sub-calls of other collectives comes from their sections. */
    private static boolean sectionDecides(Execution with, Execution without) {
        Collective collective = with.call().collective();
        return !algorithms(with.tree(), collective)
                .toList()
                .equals(algorithms(without.tree(), collective).toList());
    }

    private static Stream<Optional<SelectedAlgorithm>> algorithms(CallTree tree, Collective collective) {
        return Stream.concat(
                tree.parts().stream()
                        .filter(part -> tree.call().collective() == collective)
                        .map(CallTree.Part::running),
                tree.nested().stream().flatMap(inner -> algorithms(inner, collective)));
    }

    /**
     * What a real run showed of one collective's rules.
     *
     * @param file whose rule file it is: {@code tuned} or {@code han}
     * @param bytes the size of the call that was made, as OSU counts it; empty if none was
     * @param reason what ran, or why that cannot be told
     */
    public record ProofResult(
            Collective collective, int commSize, OptionalLong bytes, Standing standing, String reason, String file) {
        /** Whether each file was seen in force, and nowhere seen not to be. */
        public static boolean proves(List<ProofResult> all) {
            List<String> seen = all.stream()
                    .filter(each -> each.standing == Standing.IN_FORCE)
                    .map(ProofResult::file)
                    .toList();
            return !all.isEmpty()
                    && all.stream()
                            .allMatch(each -> each.standing != Standing.NOT_IN_FORCE && seen.contains(each.file));
        }

        /** Whether the file decided the call. */
        public enum Standing {
            IN_FORCE,
            NOT_IN_FORCE,
            CANNOT_TELL;

            @Override
            public String toString() {
                return Words.lowerCase(this).replace('_', ' ');
            }
        }
    }
}
