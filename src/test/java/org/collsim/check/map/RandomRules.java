package org.collsim.check.map;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.CollectiveIds;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;

/** Rule files that load but are otherwise careless, and calls on and beside their thresholds. */
public final class RandomRules {
    private static final List<String> VERSIONS =
            List.of("1.3.3", "1.4.5", "3.1", "4.0", "4.1.6", "4.1.8", "5.0", "6.0");
    private static final int[] RANKS = {0, 1, 2, 3, 4, 5, 8, 12, 13, 16, 33};
    private static final long[] SIZES = {1, 2, 7, 8, 16, 33, 64, 100, 512, 2048, 10000, 50000, 400000, 3000000000L};
    private static final int[] TYPES = {1, 1, 2, 4, 4, 8, 24, 5000};

    private final Random random;

    public RandomRules(long seed) {
        random = new Random(seed);
    }

    public Release release() {
        return Release.of(VERSIONS.get(random.nextInt(VERSIONS.size())));
    }

    public boolean flip() {
        return random.nextBoolean();
    }

    public List<Collective> collectives(int count) {
        List<Collective> all = new ArrayList<>(List.of(Collective.values()));
        Collections.shuffle(all, random);
        return all.subList(0, count);
    }

    public RuleFile file(Release release, List<Collective> collectives) {
        boolean json = release.has(SelectionTrait.JSON_RULES) && flip();
        List<Collective> named = new ArrayList<>(collectives);
        named.removeIf(collective -> CollectiveIds.of(release, collective) < 0);
        String text = json ? json(release, named) : classic(release, named);
        return RuleFile.read(RuleText.of("random", text), release);
    }

    public Call call(Collective collective, int maxRanks) {
        int ranks = flip() ? 2 + random.nextInt(maxRanks - 1) : pick(RANKS) + random.nextInt(3) - 1;
        return callOn(collective, Math.min(maxRanks, Math.max(2, ranks)), pick(TYPES));
    }

    public Call callOn(Collective collective, int ranks, int typeBytes) {
        if (collective == Collective.BARRIER) {
            return Call.of(collective, ranks, 0, 0);
        }
        long bytes = flip() ? SIZES[random.nextInt(SIZES.length - 1)] : 1L << random.nextInt(23);
        long count = bytes / typeBytes / (flip() ? ranks : 1) + random.nextInt(3) - 1;
        long most = (Integer.MAX_VALUE / ranks) / typeBytes;
        return Call.of(collective, ranks, (int) Math.max(1, Math.min(most, count)), typeBytes)
                .withCommutative(!collective.isReduction() || flip());
    }

    private String classic(Release release, List<Collective> collectives) {
        boolean fifth = release.has(SelectionTrait.VERSION_HEADER) && flip();
        StringBuilder text = new StringBuilder(fifth ? "rule-file-version-2\n" : "");
        text.append(collectives.size()).append('\n');
        for (Collective collective : collectives) {
            List<Long> blocks = thresholds(1 + random.nextInt(4), false, release);
            text.append(CollectiveIds.of(release, collective) + " " + blocks.size() + "\n");
            for (long ranks : blocks) {
                List<Long> sizes = thresholds(random.nextInt(5), true, release);
                text.append(ranks + " " + sizes.size() + "\n");
                for (long size : sizes) {
                    text.append(size + " " + algorithm(release, collective) + " " + random.nextInt(4) + " ");
                    text.append(1024 * random.nextInt(2) + (fifth && flip() ? " 8\n" : "\n"));
                }
            }
        }
        return text.toString();
    }

    private String json(Release release, List<Collective> collectives) {
        StringJoiner sections = new StringJoiner(",\n", "{\"collectives\": {", "}}");
        for (Collective collective : collectives) {
            StringJoiner blocks = new StringJoiner(",\n", "\"" + collective + "\": [", "]");
            for (long ranks : thresholds(1 + random.nextInt(3), false, release)) {
                StringJoiner rules = new StringJoiner(",\n", "\"rules\": [", "]");
                for (long size : thresholds(random.nextInt(4), true, release)) {
                    rules.add("{\"msg_size_min\": %d, \"msg_size_max\": %d, \"alg\": %d, \"faninout\": %d}"
                            .formatted(size, 4 * size + 9, algorithm(release, collective), random.nextInt(4)));
                }
                String end = flip() ? "\"comm_size_max\": " + (ranks + random.nextInt(9)) + ", " : "";
                blocks.add("{\"comm_size_min\": " + ranks + ", " + end + rules + "}");
            }
            sections.add(blocks.toString());
        }
        return sections.toString();
    }

    /** Now and then out of range. */
    private int algorithm(Release release, Collective collective) {
        int known = TunedAlgorithm.of(release, collective).size();
        return random.nextInt(25) == 0 ? known + 1 : random.nextInt(known + 1);
    }

    /** Now and then out of order. */
    private List<Long> thresholds(int count, boolean sizes, Release release) {
        TreeSet<Long> sorted = new TreeSet<>(sizes && count > 0 ? List.of(0L) : List.of());
        int usable = SIZES.length - (release.has(SelectionTrait.INT_RULES) ? 1 : 0);
        while (sorted.size() < count) {
            sorted.add(sizes ? SIZES[random.nextInt(usable)] : pick(RANKS));
        }
        List<Long> thresholds = new ArrayList<>(sorted);
        if (count > 2 && random.nextInt(8) == 0) {
            Collections.swap(thresholds, 1, 2);
        }
        return thresholds;
    }

    private int pick(int[] values) {
        return values[random.nextInt(values.length)];
    }
}
