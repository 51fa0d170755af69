package org.collsim.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;

/** Seeded rule files, tidy or damaged as people damage them, and calls that fall near their thresholds. */
public final class RandomRules {
    private static final int[] RANKS = {1, 2, 3, 4, 5, 6, 8, 9, 16, 64};
    private static final int[] SIZES = {1, 2, 3, 7, 8, 16, 31, 64, 100, 256, 1000, 1024, 4096};
    private static final String[] JUNK = {
        "4k",
        "1.5",
        "1e3",
        "-1",
        "010",
        "08",
        "0x10",
        "0x",
        "1,024",
        "ring",
        "v2",
        "// 3",
        "- 7",
        "-#",
        "+2",
        "22",
        "4294967297",
        "2147483648",
        "99999999999999999999",
        "\r",
        "\u00e9",
        "#"
    };

    private final Random random;
    private final Release release;

    public RandomRules(long seed, Release release) {
        random = new Random(seed);
        this.release = release;
    }

    /** A file that loads, with a line for each count and rule. Now and then an id is out of range. */
    public List<String> tidy() {
        List<Collective> collectives = new ArrayList<>(List.of(Collective.values()));
        collectives.removeIf(
                collective -> TunedAlgorithm.of(release, collective).isEmpty());
        Collections.shuffle(collectives, random);
        int sections = 1 + random.nextInt(4);
        List<String> lines = new ArrayList<>(List.of(sections + " # collectives"));
        for (Collective collective : collectives.subList(0, sections)) {
            TreeSet<Integer> blocks = some(RANKS, 1 + random.nextInt(3));
            lines.add(CollectiveIds.of(release, collective) + " # " + collective);
            lines.add(blocks.size() + " # blocks");
            for (int ranks : blocks) {
                TreeSet<Integer> sizes = some(SIZES, random.nextInt(4));
                sizes.add(0);
                lines.add(ranks + " # ranks");
                lines.add(sizes.size() + " # rules");
                int ids = TunedAlgorithm.of(release, collective).size() + 1;
                for (int size : sizes) {
                    int algorithm = random.nextInt(30) == 0 ? ids : random.nextInt(ids);
                    lines.add(size + " " + algorithm + " " + pick(0, 0, 2, 3) + " " + pick(0, 0, 0, 24, 128));
                }
            }
        }
        return lines;
    }

    /** The same with one to three slips of the hand. */
    public List<String> damage(List<String> tidy) {
        List<String> lines = new ArrayList<>(tidy);
        for (int slips = pick(1, 1, 1, 2, 3); slips > 0 && lines.size() > 1; slips--) {
            int at = random.nextInt(lines.size());
            String[] words = lines.get(at).split(" ", -1);
            switch (random.nextInt(8)) {
                case 0 -> lines.remove(at);
                case 1 -> lines.add(at, lines.get(at));
                case 2 -> Collections.swap(lines, at, random.nextInt(lines.size()));
                case 3 -> lines.set(at, lines.get(at) + " " + pick(0, 4));
                case 4 -> lines.add(pick(0, 0, 1), "rule-file-version-" + pick(1, 2));
                case 5 -> lines.set(at, lines.get(at).replaceFirst("\\d+", "" + random.nextInt(5)));
                default -> {
                    words[random.nextInt(words.length)] = JUNK[random.nextInt(JUNK.length)];
                    lines.set(at, String.join(" ", words));
                }
            }
        }
        return lines;
    }

    /** Tidy half the time, else damaged. */
    public RuleText any() {
        List<String> lines = tidy();
        return text(random.nextBoolean() ? lines : damage(lines));
    }

    public static RuleText text(List<String> lines) {
        return RuleText.of("random.rules", String.join("\n", lines) + "\n");
    }

    /** A plain call, or now and then a non-commutative one. */
    public Call call(Collective collective, int maxRanks) {
        int ranks = 2 + random.nextInt(random.nextBoolean() ? Math.min(8, maxRanks - 1) : maxRanks - 1);
        if (collective == Collective.BARRIER) {
            return Call.of(collective, ranks, 0, 0);
        }
        int typeBytes = pick(1, 1, 4, 16);
        int bytes = SIZES[random.nextInt(SIZES.length)] / (random.nextBoolean() ? ranks : 1);
        return Call.of(collective, ranks, Math.max(1, bytes / typeBytes + pick(-1, 0, 0, 1)), typeBytes)
                .withCommutative(!collective.isReduction() || random.nextInt(4) > 0);
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    private TreeSet<Integer> some(int[] values, int count) {
        TreeSet<Integer> chosen = new TreeSet<>();
        while (chosen.size() < count) {
            chosen.add(pick(values));
        }
        return chosen;
    }

    private int pick(int... values) {
        return values[random.nextInt(values.length)];
    }
}
