package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.HanTrait;
import org.collsim.release.Release;
import org.collsim.rules.CollectiveIds;

/** A job of several nodes drawn from a seed: a layout, perhaps rule files, and calls that can share one mpirun. */
final class DrawnJob {
    static final String HEADER =
            "layout\tcollective\tcount\ttype_size\tcommutative\troot\tsettings\tmca\than_rules\ttuned_rules\n";
    static final int CALLS = 25;

    private static final List<String> OF_HAN =
            List.of("allgather", "allreduce", "barrier", "bcast", "gather", "reduce", "scatter");
    private static final List<String> NON_BLOCKING =
            List.of("iallgather", "iallreduce", "ibcast", "iexscan", "ireduce", "iscan");
    private static final List<String> LEVELS = List.of("intra_node", "inter_node", "global_communicator");

    private final Release release;
    private final Random random;
    private final String layout;
    private final String hanRules;
    private final String tunedRules;

    /** Writes the job's rule files into the folder. */
    DrawnJob(Release release, long seed, Path folder) throws IOException {
        this.release = release;
        random = new Random(new SplittableRandom(seed).nextLong());
        layout = drawLayout();
        hanRules = oneIn(2) ? save(folder, release + "-" + seed + ".han", hanFile()) : "-";
        tunedRules = oneIn(2) ? save(folder, release + "-" + seed + ".tuned", tunedFile()) : "-";
    }

    /** The job's calls, as rows under {@link #HEADER}. */
    String calls() {
        return Stream.generate(this::call).limit(CALLS).collect(Collectors.joining());
    }

    private String drawLayout() {
        int nodes = random.nextInt(2, 5);
        int each = oneIn(12) ? 1 : random.nextInt(2, 12 / nodes + 1);
        boolean roundRobin = oneIn(3);
        List<String> letters = new ArrayList<>();
        for (int rank = 0; rank < nodes * each; rank++) {
            letters.add("" + "abcd".charAt(roundRobin ? rank % nodes : rank / each));
        }
        if (each > 1 && oneIn(4)) {
            letters.remove(random.nextInt(letters.size()));
        }
        if (oneIn(3)) {
            Collections.shuffle(letters, random);
        }
        return String.join("", letters);
    }

    private String call() {
        String name =
                oneIn(10) ? pick(NON_BLOCKING) : oneIn(5) ? "" + pick(List.of(Collective.values())) : pick(OF_HAN);
        Collective collective = Call.named(name, 2, 1, 1).collective();
        boolean commutative = !collective.isReduction() || !oneIn(6);
        int typeBytes = commutative ? pick(List.of(1, 4, 8, 12)) : 16;
        int count = oneIn(30)
                ? 0
                : (int) Math.pow(oneIn(4) && !collective.hasBlockPerRank() ? 30_000 : 600, random.nextDouble());
        List<String> settings = new ArrayList<>();
        if (collective.allowsInPlace() && oneIn(5)) {
            settings.add(collective.isRooted() ? "root:in-place" : "all:in-place");
        }
        if (collective.takesCounts() && oneIn(2)) {
            settings.add("counts=" + count + "/" + random.nextInt(9) + "/" + random.nextInt(9));
        }
        if (collective.isRooted() && collective.hasTwoSides() && oneIn(8)) {
            settings.add("others:" + (collective == Collective.GATHER ? "recv" : "send") + "-count=0");
        }
        int root = collective.isRooted() ? random.nextInt(layout.length()) : 0;
        return Stream.of(
                        layout,
                        name,
                        count,
                        typeBytes,
                        commutative ? 1 : 0,
                        root,
                        list(settings, ","),
                        list(parameters(collective, (long) count * typeBytes), " "),
                        hanRules,
                        tunedRules)
                .map(String::valueOf)
                .collect(Collectors.joining("\t", "", "\n"));
    }

    /** Only those that the probe can change in a running job. */
    private List<String> parameters(Collective collective, long bytes) {
        List<String> mca = new ArrayList<>();
        if (!release.has(HanTrait.OUTRANKS_TUNED)) {
            mca.add("coll_han_priority=100");
        }
        String served = OF_HAN.contains("" + collective) ? "" + collective : pick(OF_HAN);
        if (!served.equals("barrier") && oneIn(3)) {
            mca.add("coll_han_use_simple_" + served + "=" + random.nextInt(2));
        }
        if (served.matches("bcast|.*reduce") && oneIn(2)) {
            mca.add("coll_han_" + served + "_segsize=" + bytes * random.nextInt(15, 120) / 100);
        }
        if (oneIn(4)) {
            mca.add("coll_han_" + (oneIn(2) ? served : pick(OF_HAN)) + "_dynamic_" + pick(LEVELS) + "_module="
                    + pick(List.of(0, 1, 1, 2, 3, 6)));
        }
        if (oneIn(4)) {
            mca.add("coll_libnbc_" + pick(List.of("ibcast", "ireduce")) + "_algorithm=" + random.nextInt(1, 4));
        }
        if (oneIn(20)) {
            mca.add("coll_han_reproducible=1");
        }
        return mca;
    }

    private String hanFile() {
        boolean named = release.has(HanTrait.NAMES_ALGORITHMS);
        return counted(
                some(OF_HAN, 4),
                collective -> collective + "\n"
                        + counted(
                                some(LEVELS, 3),
                                level -> (named && oneIn(2) ? level : "" + LEVELS.indexOf(level)) + "\n"
                                        + counted(
                                                rising(1, 5),
                                                ranks -> ranks + "\n"
                                                        + counted(
                                                                rising(0, 900),
                                                                bytes -> bytes + " "
                                                                        + pick(List.of(
                                                                                "han",
                                                                                "han",
                                                                                named ? "han @simple" : "han",
                                                                                "tuned",
                                                                                "basic",
                                                                                "libnbc"))
                                                                        + "\n"))));
    }

    /** One rule in 25 names two_proc, if there is one, or an algorithm that the release lacks. */
    private String tunedFile() {
        return counted(some(OF_HAN, 5), name -> {
            Collective collective = Collective.parse(name);
            List<TunedAlgorithm> all = TunedAlgorithm.of(release, collective);
            List<Integer> sound = all.stream()
                    .filter(algorithm -> !algorithm.nameIn(release).equals("two_proc"))
                    .map(TunedAlgorithm::id)
                    .toList();
            int failing = IntStream.iterate(1, id -> id + 1)
                    .filter(id -> !sound.contains(id))
                    .findFirst()
                    .orElseThrow();
            return CollectiveIds.of(release, collective) + "\n"
                    + counted(
                            rising(2, 4),
                            ranks -> ranks + "\n"
                                    + counted(
                                            rising(0, 3000),
                                            bytes -> bytes + " " + (oneIn(25) ? failing : pick(sound)) + " "
                                                    + random.nextInt(2, 5) + " " + pick(List.of(0, 0, 1024, 8192))
                                                    + "\n"));
        });
    }

    /** One file in five has a slip of the pen. */
    private String save(Path folder, String name, String sound) throws IOException {
        List<String> lines = new ArrayList<>(sound.lines().toList());
        int at = random.nextInt(lines.size());
        switch (random.nextInt(20)) {
            case 0 -> lines.remove(at);
            case 1 -> lines.add(at, lines.get(at));
            case 2 -> lines.subList(at, lines.size()).clear();
            case 3 -> lines.set(at, lines.get(at) + pick(List.of("# note", "k", " 0")));
            default -> {}
        }
        Files.write(folder.resolve(name), lines);
        return name;
    }

    private static <T> String counted(List<T> items, Function<T, String> text) {
        return items.size() + "\n" + items.stream().map(text).collect(Collectors.joining());
    }

    private List<Integer> rising(int first, int longestStep) {
        return Stream.iterate(first, last -> last + random.nextInt(1, longestStep))
                .limit(random.nextInt(1, 4))
                .toList();
    }

    private List<String> some(List<String> all, int most) {
        List<String> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, random.nextInt(1, most + 1));
    }

    private static String list(List<String> items, String separator) {
        return items.isEmpty() ? "-" : String.join(separator, items);
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }
}
