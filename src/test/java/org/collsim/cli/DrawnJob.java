package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.mca.HanParameters;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.testkit.Any;
import org.collsim.testkit.CallArbitrary;
import org.collsim.testkit.Flaw;

/** A job of several nodes drawn from a seed: a layout, perhaps rule files, and calls that can share one mpirun. */
final class DrawnJob {
    static final String HEADER =
            "layout\tcollective\tcount\ttype_size\tcommutative\troot\tsettings\tmca\than_rules\ttuned_rules\n";
    static final int CALLS = 25;
    private static final int MAX_NODES = 6;
    static final List<Collective> OF_HAN = collectives("allgather allreduce barrier bcast gather reduce scatter");
    private static final List<Collective> NON_BLOCKING = collectives("allgather allreduce bcast exscan reduce scan");

    private static final List<Collective> UNTUNABLE = collectives("gatherv scatterv alltoallw");

    private final Release release;
    private final Random random;
    private final Layout layout;
    private final int ranks;
    private final Map<String, String> atLaunch = new TreeMap<>();
    private final String hanRules;
    private final String tunedRules;

    /** Writes the job's rule files into the folder. */
    DrawnJob(Release release, long seed, Path folder) throws IOException {
        this.release = release;
        random = new Random(new SplittableRandom(seed).nextLong());
        ranks = pick(List.of(3, 4, 4, 5, 6, 6, 6, 7, 8, 8, 9, 9, 10, 12, 12, 14, 15));
        layout = draw(Any.layout(ranks).filter(each -> each.spansNodes(ranks) && each.nodes(ranks) <= MAX_NODES));
        if (!release.has(HanTrait.OUTRANKS_TUNED)) {
            atLaunch.put("coll_han_priority", "100");
        }
        atLaunch.putAll(draw(Any.hanParameters(pick(OF_HAN))));
        atLaunch.keySet().removeIf(name -> name.endsWith("_segsize") || name.equals(HanParameters.REPRODUCIBLE));
        RuleText han = draw(oneIn(5) ? Any.damagedHanFile(release, OF_HAN) : Any.hanFile(release, OF_HAN));
        RuleFile tuned = draw(Any.ruleFile()
                .on(release.toString())
                .about(OF_HAN)
                .maxSections(7)
                .with(oneIn(5) ? Flaw.values() : Flaw.careless())
                .filter(file -> file.rejection()
                        .filter(why -> why.crash() == Rejection.Crash.POSSIBLY)
                        .isEmpty()));
        hanRules = oneIn(2) ? save(folder, release + "-" + seed + ".han", han) : "-";
        tunedRules = oneIn(2) ? save(folder, release + "-" + seed + ".tuned", tuned.text()) : "-";
    }

    /** The job's calls, as rows under {@link #HEADER}. */
    String calls() {
        return Stream.generate(this::call)
                .limit(CALLS)
                .map(call -> NodeTraces.row(call, parameters(call), hanRules, tunedRules))
                .collect(Collectors.joining());
    }

    private Call call() {
        boolean blocking = !oneIn(12);
        Collective collective = pick(
                !blocking ? NON_BLOCKING : oneIn(6) ? List.of(Collective.values()) : oneIn(5) ? UNTUNABLE : OF_HAN);
        CallKind kind = oneIn(3) ? pick(CallKind.of(collective, Set.of())) : CallKind.PLAIN;
        CallArbitrary calls = Any.call()
                .of(collective)
                .kinds(kind)
                .ranks(ranks, ranks)
                .maxBytes(oneIn(2) ? (collective.hasBlockPerRank() ? 1 << 15 : 1 << 18) : 1 << 12);
        // In fewer bytes the probe may not notice a wrong order.
        calls = kind.name().endsWith("NON_COMMUTATIVE") ? calls.typeBytes(16, 24) : calls;
        Call call = Stream.of(draw(calls), draw(calls))
                .max(Comparator.comparingLong(Call::blockBytes))
                .orElseThrow();
        return (blocking ? call : call.nonBlocking()).withLayout(layout);
    }

    /** Apart from those of the launch, only ones that the probe can change in a running job. */
    private Map<String, String> parameters(Call call) {
        Map<String, String> mca = new TreeMap<>(atLaunch);
        Collective served = OF_HAN.contains(call.collective()) ? call.collective() : pick(OF_HAN);
        if (served != Collective.BARRIER && oneIn(3)) {
            mca.put(HanParameters.simpleName(served), "" + random.nextInt(2));
        }
        if (HanChoice.isSegmented(served, HanAlgorithm.INTRA) && oneIn(2)) {
            mca.put(HanParameters.segmentName(served), "" + call.blockBytes() * random.nextInt(15, 120) / 100);
        }
        if (oneIn(4)) {
            mca.put(
                    HanParameters.moduleName(oneIn(2) ? served : pick(OF_HAN), pick(List.of(HanLevel.values()))),
                    "" + pick(List.of(0, 1, 1, 2, 3, 6)));
        }
        if (oneIn(4)) {
            Collective started =
                    call.blocking() ? pick(List.of(Collective.BCAST, Collective.REDUCE)) : call.collective();
            int ids = NbcBasicParameters.enumerators(release, started).size();
            mca.put(NbcBasicParameters.algorithmName(started), "" + random.nextInt(1, ids));
        }
        if (oneIn(20)) {
            mca.put(HanParameters.REPRODUCIBLE, "1");
        }
        return mca;
    }

    private static String save(Path folder, String name, RuleText text) throws IOException {
        Files.write(folder.resolve(name), text.bytes());
        return name;
    }

    private static List<Collective> collectives(String names) {
        return Stream.of(names.split(" ")).map(Collective::parse).toList();
    }

    private <T> T draw(Arbitrary<T> values) {
        return Any.samples(values, 1, random.nextLong()).get(0);
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }
}
