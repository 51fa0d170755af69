package org.collsim.testkit;

import static java.util.stream.Collectors.groupingBy;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Tuple;
import net.jqwik.api.sessions.JqwikSession;
import org.collsim.catalogue.HanLevel;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;

/**
 * The arbitraries. Each is made of independent small choices, so jqwik shrinks a failure by itself: towards fewer
 * rules, ranks and bytes, a plain call, and no settings.
 */
@SuppressWarnings("exports") // See module-info.
public final class Any {
    /** The collectives that others call, and whose rules therefore matter to them. */
    private static final List<Collective> CALLED = List.of(ALLGATHER, ALLREDUCE, BCAST, GATHER, REDUCE);

    private Any() {}

    /** Any modelled release. Each line, such as 4.1, is as likely as any other. It shrinks towards the oldest. */
    public static Arbitrary<Release> release() {
        Map<String, Long> patches = Release.all().stream().collect(groupingBy(Release::line, Collectors.counting()));
        return Arbitraries.frequency(Release.all().stream()
                .map(release -> Tuple.of((int) (1000 / patches.getOrDefault(release.line(), 1L)), release))
                .toList());
    }

    /** That many ranks on nodes that are even or not, and filled in turn, round-robin or in any other order. */
    public static Arbitrary<Layout> layout(int ranks) {
        return Seating.any().map(seating -> seating.layout(ranks));
    }

    /** Any blocking call with data, of any {@link CallKind}, on 2 to 64 ranks. */
    public static CallArbitrary call() {
        return new CallArbitrary();
    }

    /** Any classic file of tuned's that loads, is in order, and names only algorithms that its release has. */
    public static RuleFileArbitrary ruleFile() {
        return new RuleFileArbitrary();
    }

    /** Any file of han's about these collectives that a release with han loads. */
    public static Arbitrary<RuleText> hanFile(Release release, List<Collective> collectives) {
        return HanSketch.any(collectives).map(sketch -> Slip.text("han.rules", sketch.lines(release), List.of()));
    }

    /** The same after one to three slips. */
    public static Arbitrary<RuleText> damagedHanFile(Release release, List<Collective> collectives) {
        return Combinators.combine(
                        HanSketch.any(collectives), slip().list().ofMinSize(1).ofMaxSize(3))
                .as((sketch, slips) -> Slip.text("han.rules", sketch.lines(release), slips));
    }

    /** One editing mistake, to apply to a file of your own. */
    public static Arbitrary<Slip> slip() {
        return Slip.any();
    }

    /** Up to four of han's parameters for a collective: its algorithm, segment size and components. */
    public static Arbitrary<Map<String, String>> hanParameters(Collective collective) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        values.put(HanParameters.simpleName(collective), List.of("1", "0"));
        values.put(HanParameters.algorithmName(collective), List.of("0", "1", "2", "3"));
        values.put(HanParameters.segmentName(collective), List.of("0", "1", "8", "24", "100", "1024"));
        values.put(HanParameters.REPRODUCIBLE, List.of("1"));
        for (HanLevel level : HanLevel.values()) {
            values.put(HanParameters.moduleName(collective, level), List.of("3", "1", "2"));
        }
        values.put(HanParameters.sideName(collective, "low"), List.of("tuned"));
        values.put(HanParameters.sideName(collective, "up"), List.of("1"));
        List<Map.Entry<String, String>> settings = new ArrayList<>();
        values.forEach((name, each) -> each.forEach(value -> settings.add(Map.entry(name, value))));
        return Arbitraries.of(settings).list().ofMaxSize(4).map(chosen -> {
            Map<String, String> parameters = new TreeMap<>();
            chosen.forEach(setting -> parameters.put(setting.getKey(), setting.getValue()));
            return parameters;
        });
    }

    /** One of the calls under one of the files, which mostly has a section for it, and with nothing else set. */
    public static Arbitrary<Job> job(RuleFileArbitrary files, CallArbitrary calls) {
        return forEachCollective(
                calls,
                collective -> Combinators.combine(files.about(bearingOn(collective)), calls.of(collective))
                        .as(Job::new));
    }

    /**
     * One of the calls, on one of the releases, with files and parameters that bear on it: any of tuned's file, han's
     * file and han's parameters, or none. Where the release has han, it is switched on.
     *
     * @param flaws what the files may suffer from
     */
    public static Arbitrary<Job> job(Arbitrary<Release> releases, CallArbitrary calls, Flaw... flaws) {
        return forEachCollective(calls, collective -> {
            List<Collective> bearing = bearingOn(collective);
            return Combinators.combine(
                            ruleFile().on(releases).about(bearing).with(flaws),
                            Arbitraries.of(false, true, true),
                            HanSketch.any(bearing),
                            Slip.some(List.of(flaws).contains(Flaw.SLIPS)),
                            Arbitraries.of(false, false, true),
                            hanParameters(collective),
                            calls.of(collective))
                    .as((file, withFile, hanFile, slips, withHanFile, hanParameters, call) -> {
                        Configuration configuration =
                                Configuration.of(file.release()).withLayout(call.layout());
                        if (file.release().has(HanTrait.HAS_HAN)
                                && call.layout().isKnown()) {
                            configuration = configuration
                                    .with("coll_han_priority", "35")
                                    .with(hanParameters);
                            if (withHanFile) {
                                configuration = configuration.withHanRules(
                                        Slip.text("han.rules", hanFile.lines(file.release()), slips));
                            }
                        }
                        return new Job(withFile ? configuration.withRules(file) : configuration, call);
                    });
        });
    }

    /** Not by flatMap, which would build the arbitraries again for each step of shrinking. */
    private static Arbitrary<Job> forEachCollective(
            CallArbitrary calls, Function<Collective, Arbitrary<? extends Job>> jobs) {
        return Arbitraries.<Job>oneOf(calls.collectives().stream().map(jobs).collect(Collectors.toList()))
                .withoutEdgeCases();
    }

    private static List<Collective> bearingOn(Collective collective) {
        List<Collective> bearing = new ArrayList<>(Collections.nCopies(CALLED.size(), collective));
        bearing.addAll(CALLED);
        return bearing;
    }

    /** The same values for the same seed, for where no property runs: in a benchmark, say. */
    public static <T> List<T> samples(Arbitrary<T> values, int count, long seed) {
        List<T> samples = new ArrayList<>();
        JqwikSession.run(() -> {
            RandomGenerator<T> generator = values.generator(1000);
            Random random = new Random(seed);
            while (samples.size() < count) {
                samples.add(generator.next(random).value());
            }
        });
        return samples;
    }

    /** One of the numbers, shrinking towards the first. To repeat one makes it likelier. */
    static Arbitrary<Integer> of(IntStream numbers) {
        return Arbitraries.of(numbers.boxed().toList());
    }
}
