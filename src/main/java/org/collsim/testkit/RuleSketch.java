package org.collsim.testkit;

import static org.collsim.mpi.Collective.BCAST;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.ids.CollectiveIds;

/**
 * A tuned file that fits any release, so that jqwik can shrink the file and the release separately. It is spelt out here and not by a {@code Draft}, which
 * refuses to write flaws.
 */
record RuleSketch(List<SketchedSection> sections, Set<Flaw> flaws) {
    static final List<Integer> RANKS = List.of(1, 2, 3, 4, 5, 6, 8, 9, 12, 13, 16, 33, 64);
    static final List<Long> SIZES = LongStream.of(
                    1,
                    2,
                    3,
                    7,
                    8,
                    16,
                    31,
                    33,
                    64,
                    100,
                    256,
                    512,
                    1000,
                    1024,
                    2048,
                    4096,
                    10_000,
                    50_000,
                    400_000,
                    3_000_000_000L)
            .boxed()
            .toList();

    record SketchedSection(Collective collective, List<SketchedBlock> blocks, boolean sorted) {}

    /** @param reach how many more ranks a JSON block serves; negative for all */
    record SketchedBlock(int ranks, List<SketchedRule> rules, boolean sorted, boolean fromZero, int reach) {}

    /** @param algorithm wraps around the release's ids, unless it is to be unknown */
    record SketchedRule(long bytes, int algorithm, boolean known, int fanout, int segmentBytes, boolean requests) {
        int id(Release release, Collective collective) {
            int ids = TunedAlgorithm.of(release, collective).size() + 1;
            return known ? algorithm % ids : ids;
        }
    }

    static Arbitrary<RuleSketch> any(List<Collective> collectives, Set<Flaw> flaws, int maxSections, int maxRules) {
        Arbitrary<SketchedRule> rule = Combinators.combine(
                        Arbitraries.of(SIZES),
                        Any.of(IntStream.range(0, 60)),
                        spared(flaws, Flaw.UNKNOWN_ALGORITHM, 25),
                        Arbitraries.of(0, 0, 1, 2, 3),
                        Arbitraries.of(0, 0, 0, 24, 128, 1024),
                        Arbitraries.of(false, true))
                .as(SketchedRule::new);
        Arbitrary<SketchedBlock> block = Combinators.combine(
                        Any.of(IntStream.concat(
                                RANKS.stream().mapToInt(ranks -> ranks),
                                IntStream.range(0, flaws.contains(Flaw.DISORDER) ? 1 : 0))),
                        some(rule, flaws, Flaw.ZERO_RULES, maxRules),
                        spared(flaws, Flaw.DISORDER, 8),
                        spared(flaws, Flaw.FIRST_RULE_ABOVE_0, 25),
                        Any.of(IntStream.range(-9, 9)))
                .as(SketchedBlock::new);
        Arbitrary<SketchedSection> section = Combinators.combine(
                        Arbitraries.of(collectives),
                        some(block, flaws, Flaw.ZERO_BLOCKS, 4),
                        spared(flaws, Flaw.DISORDER, 8))
                .as(SketchedSection::new);
        return some(section, flaws, Flaw.ZERO_COLLECTIVES, maxSections).map(all -> new RuleSketch(all, flaws));
    }

    private static Arbitrary<Boolean> spared(Set<Flaw> flaws, Flaw flaw, int oneIn) {
        return Arbitraries.of(IntStream.rangeClosed(1, oneIn)
                .mapToObj(draw -> draw < oneIn || !flaws.contains(flaw))
                .toList());
    }

    private static <T> Arbitrary<List<T>> some(Arbitrary<T> things, Set<Flaw> flaws, Flaw ofNone, int most) {
        return things.list()
                .ofMinSize(flaws.contains(ofNone) ? 0 : 1)
                .ofMaxSize(most)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    List<String> classic(Release release, boolean header) {
        List<SketchedSection> written = tidied(release);
        List<String> lines = new ArrayList<>(header ? List.of("rule-file-version-2") : List.of());
        lines.add(written.size() + " # collectives");
        for (SketchedSection section : written) {
            lines.add(CollectiveIds.of(release, section.collective) + " # " + section.collective);
            lines.add(section.blocks.size() + " # blocks");
            for (SketchedBlock block : section.blocks) {
                lines.add(block.ranks + " # ranks");
                lines.add(block.rules.size() + " # rules");
                for (SketchedRule rule : block.rules) {
                    lines.add(rule.bytes + " " + rule.id(release, section.collective) + " " + rule.fanout + " "
                            + rule.segmentBytes + (header && rule.requests ? " 8" : ""));
                }
            }
        }
        return lines;
    }

    List<String> json(Release release) {
        StringJoiner all = new StringJoiner(",\n", "{\"collectives\": {\n", "}}");
        for (SketchedSection section : tidied(release)) {
            StringJoiner blocks = new StringJoiner(",\n", "\"" + section.collective + "\": [\n", "]");
            for (SketchedBlock block : section.blocks) {
                StringJoiner rules = new StringJoiner(",\n", "\"rules\": [\n", "]");
                for (SketchedRule rule : block.rules) {
                    rules.add("{\"msg_size_min\": " + rule.bytes + ", \"msg_size_max\": " + (4 * rule.bytes + 9)
                            + ", \"alg\": " + rule.id(release, section.collective) + ", \"faninout\": " + rule.fanout
                            + ", \"seg_size\": " + rule.segmentBytes + "}");
                }
                String end = block.reach < 0 ? "" : ", \"comm_size_max\": " + (block.ranks + block.reach);
                boolean keyless = block.rules.isEmpty() && flaws.contains(Flaw.RULES_KEY_MISSING);
                blocks.add("{\"comm_size_min\": " + block.ranks + end + (keyless ? "" : ", " + rules) + "}");
            }
            all.add(blocks.toString());
        }
        return all.toString().lines().toList();
    }

    /** Without the repeats and the disorder that independent draws bring, as far as they are not wanted. */
    private List<SketchedSection> tidied(Release release) {
        List<SketchedSection> tidy = new ArrayList<>();
        for (SketchedSection section : sections) {
            Collective collective =
                    TunedAlgorithm.of(release, section.collective).isEmpty() ? BCAST : section.collective;
            if (flaws.contains(Flaw.REPEATED_COLLECTIVE)
                    || tidy.stream().noneMatch(earlier -> earlier.collective == collective)) {
                List<SketchedBlock> blocks = distinct(section.blocks, SketchedBlock::ranks, section.sorted);
                blocks.replaceAll(block -> tidied(block, release));
                tidy.add(new SketchedSection(collective, blocks, section.sorted));
            }
        }
        return tidy;
    }

    private static SketchedBlock tidied(SketchedBlock block, Release release) {
        long most = release.has(SelectionTrait.INT_RULES) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        List<SketchedRule> rules = new ArrayList<>();
        for (SketchedRule rule : block.rules) {
            long bytes = rules.isEmpty() && block.fromZero ? 0 : Math.min(most, rule.bytes);
            rules.add(
                    new SketchedRule(bytes, rule.algorithm, rule.known, rule.fanout, rule.segmentBytes, rule.requests));
        }
        return new SketchedBlock(
                block.ranks,
                distinct(rules, SketchedRule::bytes, block.sorted),
                block.sorted,
                block.fromZero,
                block.reach);
    }

    /** The first of each key. */
    static <T> List<T> distinct(List<T> things, ToLongFunction<T> key, boolean sorted) {
        Map<Long, T> byKey = sorted ? new TreeMap<>() : new LinkedHashMap<>();
        things.forEach(thing -> byKey.putIfAbsent(key.applyAsLong(thing), thing));
        return new ArrayList<>(byKey.values());
    }
}
