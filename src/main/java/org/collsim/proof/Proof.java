package org.collsim.proof;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.catalogue.han.HanLevel;
import org.collsim.check.Fixer;
import org.collsim.io.InputException;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.proof.Testimony.Standing;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.tune.plan.Suite;

/**
 * Chooses calls in which a configuration's rule files and the default send visibly different messages, and tells from a
 * real run which of them it was. A file that would be dropped, or is switched off, stands for what it was meant to do.
 */
public final class Proof {
    /** Bytes for each rank, in the order of trial: large enough to tell by their bytes, and then cheap. */
    private static final List<Long> SIZES = IntStream.rangeClosed(0, 24)
            .mapToObj(power -> 1L << power)
            .sorted(Comparator.comparing(bytes -> bytes < 1024 ? 8192.0 + 1024.0 / bytes : bytes))
            .toList();

    private final Configuration given;
    private final Selector meant;
    private final Selector untuned;

    /** A call, and its size as OSU counts it. */
    record Trial(Call call, long bytes) {}

    private Proof(Configuration given) {
        this.given = given;
        meant = Selector.of(asMeant(given));
        untuned = Selector.of(given.withoutRules());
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
        if (given.whyIgnored().isPresent() && given.rules().isPresent()) {
            meant = meant.with(TunedParameters.USE_DYNAMIC_RULES, "1")
                    .withRules(Fixer.fix(given.rules().get().text(), given.release()));
        }
        if (meant.whyIgnored().isPresent() && given.hanRules().isPresent()) {
            meant = meant.with(HanParameters.USE_FILE, "1")
                    .withHanRules(Fixer.fixHan(given.hanRules().get().text(), given.release()));
        }
        Optional<String> still = meant.whyIgnored();
        if (still.isPresent()) {
            throw new InputException(still.get() + "; what it should select is unclear, so mend it first");
        }
        return meant;
    }

    /** A bash script that makes the calls on that many ranks, under {@code pml_monitoring}. */
    public String job(int commSize, Suite suite, String results, String programs) {
        if (given.layout().listedRanks().isPresent()) {
            throw new InputException("a job needs --ppn and --map-by instead of --layout");
        }
        List<Trial> trials = new ArrayList<>();
        Call shape = Call.ofBytes(Collective.BARRIER, commSize, 0).withLayout(given.layout());
        ruled().forEach(collective -> trial(collective, shape).ifPresent(trials::add));
        if (trials.isEmpty()) {
            throw new InputException(nothingVisible(commSize) + "; try other --np or --ppn, and see collsim check");
        }
        return new ProofJob(given, suite, results, programs).text(trials);
    }

    /** Reads the results of {@link #job}: one testimony for each collective that has rules, on each shape of job. */
    public List<Testimony> read(List<Path> results) {
        Map<Call, List<MonitoredRun>> byShape = new LinkedHashMap<>();
        for (MonitoredRun run : MonitoredRun.read(results, Optional.empty())) {
            Call shape = Call.ofBytes(Collective.BARRIER, run.call().commSize(), 0)
                    .withLayout(run.call().layout());
            byShape.computeIfAbsent(shape, key -> new ArrayList<>()).add(run);
        }
        List<Testimony> all = new ArrayList<>();
        byShape.forEach((shape, runs) -> {
            Set<Collective> left = new TreeSet<>(ruled());
            for (MonitoredRun run : runs) {
                all.add(judge(run));
                left.remove(run.call().collective());
            }
            for (Collective collective : left) {
                String reason = !Suite.canTime(collective)
                        ? "neither OSU nor IMB makes this call"
                        : trial(collective, shape).isPresent()
                                ? "its run left no .prof files; see its log"
                                : nothingVisible(shape.commSize());
                all.add(new Testimony(
                        collective, shape.commSize(), OptionalLong.empty(), Standing.CANNOT_TELL, reason));
            }
        });
        all.sort(Comparator.comparingInt(Testimony::commSize).thenComparing(Testimony::collective));
        return all;
    }

    /** Reads the files of a launch of one's own, which made this call some hundreds of times and little else. */
    public Testimony read(List<Path> results, Call call) {
        return judge(MonitoredRun.read(results, Optional.of(call.placed(given.layout())))
                .get(0));
    }

    private static String nothingVisible(int commSize) {
        return "on " + commSize
                + " ranks, no sound call up to 16 MiB shows a difference between the file and the default";
    }

    private List<Collective> ruled() {
        Configuration files = meant.configuration();
        return Arrays.stream(Collective.values())
                .filter(collective ->
                        files.rules().flatMap(file -> file.section(collective)).isPresent()
                                || files.hanRules().stream()
                                        .anyMatch(file -> Arrays.stream(HanLevel.values())
                                                .anyMatch(level -> !file.blocks(collective, level)
                                                        .isEmpty())))
                .toList();
    }

    private Optional<Trial> trial(Collective collective, Call shape) {
        int commSize = shape.commSize();
        List<Long> sizes = collective == Collective.BARRIER ? List.of(0L) : SIZES;
        for (long each : Suite.canTime(collective) ? sizes : List.<Long>of()) {
            long bytes = collective.isReduceScatter() ? each * commSize : each;
            if ((collective.isReduction() && each < Float.BYTES) || each * commSize > Integer.MAX_VALUE) {
                continue;
            }
            Call call = Call.ofBytes(collective, commSize, bytes).withLayout(shape.layout());
            Execution tuned = Execution.of(meant, call);
            Execution plain = Execution.of(untuned, call);
            if (!tuned.prognosis().routines().equals(plain.prognosis().routines())
                    && traffic(tuned)
                            .flatMap(one -> traffic(plain).map(other -> one.differsVisiblyFrom(other, commSize)))
                            .orElse(false)) {
                return Optional.of(new Trial(call, bytes));
            }
        }
        return Optional.empty();
    }

    private Testimony judge(MonitoredRun run) {
        Call call = run.call();
        Execution tuned = Execution.of(meant, call);
        Execution plain = Execution.of(untuned, call);
        String wanted = name(tuned.prognosis());
        boolean asTuned = explains(tuned, run);
        boolean asPlain = explains(plain, run);
        if (asTuned) {
            return asPlain
                    ? testimony(call, Standing.CANNOT_TELL, "the file's " + wanted + " and the default look alike here")
                    : testimony(call, Standing.IN_FORCE, wanted + " ran; the default is " + name(plain.prognosis()));
        }
        if (traffic(tuned).isEmpty()) {
            return testimony(call, Standing.CANNOT_TELL, "the file's " + wanted + " fails here, or is not modelled");
        }
        List<String> instead = asPlain
                ? List.of("the default, " + name(plain.prognosis()) + ",")
                : others(call).stream()
                        .filter(other -> explains(other, run))
                        .map(other -> name(other.prognosis()))
                        .distinct()
                        .toList();
        if (!instead.isEmpty()) {
            return testimony(call, Standing.NOT_IN_FORCE, String.join(" or ", instead) + " ran instead of " + wanted);
        }
        return testimony(
                call,
                Standing.CANNOT_TELL,
                run.seen().isQuiet(call.commSize())
                        ? "too few messages were counted: the run was short, or hcoll, UCC or the like served it"
                        : "the messages are not those of " + wanted + ", nor of any algorithm that collsim knows");
    }

    private static Testimony testimony(Call call, Standing standing, String reason) {
        long bytes = call.osuBytes();
        return new Testimony(call.collective(), call.commSize(), OptionalLong.of(bytes), standing, reason);
    }

    /** What a build with other defaults, or a forced algorithm, may have run. */
    private List<Execution> others(Call call) {
        Configuration plain = untuned.configuration();
        List<Execution> others = new ArrayList<>();
        others.add(Execution.of(Selector.of(plain.withoutHan()), call));
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(plain.release(), call.collective())) {
            others.add(Execution.of(untuned, call, plain.tuned().forcedChoice(algorithm)));
        }
        for (HanChoice choice : plain.han().variants(call.collective(), call.blockBytes())) {
            others.add(Execution.of(Selector.of(plain.with(plain.han().forcing(choice))), call));
        }
        return others;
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
    private String name(Prognosis prognosis) {
        String component = prognosis.root().selection().component();
        String own = prognosis
                .root()
                .running()
                .map(routine -> (routine instanceof Choice ? "" : component + " ") + routine.describe(given.release()))
                .orElse(prognosis.root().selection().describe(given.release()));
        List<String> inner = prognosis.nested().stream()
                .map(nested -> nested.call().name() + " " + name(nested))
                .distinct()
                .toList();
        return inner.isEmpty() ? own : own + " [" + String.join(", ", inner) + "]";
    }
}
