package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.Draft;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Explanation.Lookup;

/** The search tables against the plainest statement of each release's search. A rule is known by its segment size. */
class LookupTest {
    private static final long TWO_31 = 1L << 31;
    private static final List<Long> SIZES = List.of(0L, 1L, 2L, 100L, 101L, TWO_31 - 2, TWO_31, TWO_31 + 2, 1L << 40);

    record Block(int ranks, List<Long> sizes) {}

    /** Unsorted and repeated entries, blocks without rules, and no blocks at all. */
    @Provide
    Arbitrary<List<Block>> blocks() {
        Arbitrary<List<Long>> sizes = Arbitraries.of(SIZES).list().ofMaxSize(6).map(list -> {
            List<Long> fromZero = new ArrayList<>(list);
            if (!list.isEmpty()) {
                fromZero.set(0, 0L);
            }
            return fromZero;
        });
        return Combinators.combine(Arbitraries.integers().between(0, 9), sizes)
                .as(Block::new)
                .list()
                .ofMaxSize(4);
    }

    @Property(seed = "1")
    void upTo5TheLastEntryPassedWins(@ForAll("blocks") List<Block> blocks) {
        Selector selector = selector("5.0", classic(blocks));
        for (Call call : calls()) {
            int block = walk(blocks.stream().map(each -> (long) each.ranks).toList(), call.commSize());
            int rule = block < 0 ? -1 : walk(blocks.get(block).sizes, call.blockBytes());
            assertThat(found(selector, call)).as("%s", call).isEqualTo(name(block, rule));
        }
    }

    @Property(seed = "2")
    void in6AClassicBlockEndsBelowItsOwnSize(@ForAll("blocks") List<Block> blocks) {
        Selector selector = selector("6.0", classic(blocks));
        for (Call call : calls()) {
            int block = -1;
            for (int i = blocks.size() - 1; i >= 0; i--) {
                boolean from = i == 0 || blocks.get(i - 1).ranks <= call.commSize();
                block = from && (i == blocks.size() - 1 || call.commSize() < blocks.get(i).ranks) ? i : block;
            }
            List<Long> sizes = block < 0 ? List.of() : blocks.get(block).sizes;
            int rule = -1;
            for (int i = sizes.size() - 1; i >= 0; i--) {
                boolean to = i == sizes.size() - 1 || sizes.get(i + 1) == 0 || call.blockBytes() < sizes.get(i + 1);
                rule = sizes.get(i) <= call.blockBytes() && to ? i : rule;
            }
            assertThat(found(selector, call)).as("%s", call).isEqualTo(name(block, rule));
        }
    }

    @Provide
    Arbitrary<List<List<Long>>> ranges() {
        return Arbitraries.of(SIZES).list().ofSize(2).list().ofMaxSize(6);
    }

    @Property(seed = "3")
    void inJsonTheFirstMatchWins(@ForAll("ranges") List<List<Long>> ranges) {
        List<String> rules = new ArrayList<>();
        for (List<Long> range : ranges) {
            rules.add("{\"msg_size_min\": %d, \"msg_size_max\": %d, \"alg\": 3, \"seg_size\": %d}"
                    .formatted(range.get(0), range.get(1), name(0, rules.size()).orElseThrow()));
        }
        Selector selector =
                selector("6.0", "{\"collectives\": {\"bcast\": [{\"rules\": [" + String.join(",", rules) + "]}]}}");
        for (Call call : calls()) {
            int rule = -1;
            for (int i = ranges.size() - 1; i >= 0; i--) {
                rule = ranges.get(i).get(0) <= call.blockBytes()
                                && call.blockBytes() <= ranges.get(i).get(1)
                        ? i
                        : rule;
            }
            assertThat(found(selector, call)).isEqualTo(name(0, rule));
        }
    }

    @Provide
    Arbitrary<String> targets() {
        return Arbitraries.of("3.1.4 CLASSIC", "4.1.6 CLASSIC", "5.0.11 CLASSIC", "6.0 CLASSIC", "6.0 JSON");
    }

    @Property(seed = "4")
    void whatIsWrittenReadsBackTheSame(@ForAll("blocks") List<Block> unsorted, @ForAll("targets") String target) {
        Release release = Release.of(target.split(" ", -1)[0]);
        List<Block> blocks = new TreeSet<>(unsorted.stream()
                        .map(Block::ranks)
                        .filter(ranks -> ranks > 1)
                        .toList())
                .stream()
                        .map(ranks -> new Block(
                                ranks, List.copyOf(new TreeSet<>(unsorted.get(ranks % unsorted.size()).sizes))))
                        .toList();
        List<Draft.Band> bands = new ArrayList<>();
        for (Block block : blocks) {
            List<Draft.Step> steps = new ArrayList<>();
            for (long size : block.sizes) {
                int name = name(bands.size(), steps.size()).orElseThrow();
                steps.add(new Draft.Step(size, new Choice(TunedAlgorithm.BCAST_PIPELINE, 0, name, 0), "a\nb 1 2"));
            }
            bands.add(new Draft.Band(block.ranks, steps));
        }
        String text = new Draft(List.of("3 4\n5"), Map.of(Collective.BCAST, bands))
                .write(release, RuleFile.Format.valueOf(target.split(" ", -1)[1]));

        Selector selector = selector(release.toString(), text);

        for (Call call : calls()) {
            int block = walk(blocks.stream().map(each -> (long) each.ranks).toList(), call.commSize());
            int rule = block < 0 ? -1 : walk(blocks.get(block).sizes, call.blockBytes());
            assertThat(found(selector, call)).as("%s in%n%s", call, text).isEqualTo(name(block, rule));
        }
    }

    private static int walk(List<Long> thresholds, long key) {
        int best = thresholds.isEmpty() ? -1 : 0;
        for (int i = 0; i < thresholds.size() && thresholds.get(i) <= key; i++) {
            best = i;
        }
        return best;
    }

    private static Optional<Integer> name(int block, int rule) {
        return block < 0 || rule < 0 ? Optional.empty() : Optional.of(100 * block + rule + 1);
    }

    private static Optional<Integer> found(Selector selector, Call call) {
        Selection.Tuned tuned = (Selection.Tuned) selector.select(call);
        Optional<Integer> name = tuned.origin() instanceof Origin.FromRule
                ? Optional.of(tuned.choice().segmentBytes())
                : Optional.empty();
        assertThat(Lookup.of(selector.configuration(), call, 0)
                        .flatMap(Lookup::rule)
                        .map(rule -> rule.segmentBytes()))
                .isEqualTo(name);
        return name;
    }

    /** Both sides of every threshold. */
    private static List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        for (int ranks = 2; ranks <= 10; ranks++) {
            for (long size : SIZES) {
                for (long bytes = Math.max(0, size - 1); bytes <= size + 1; bytes++) {
                    calls.add(Call.of(Collective.BCAST, ranks, 1, bytes));
                }
            }
        }
        return calls;
    }

    private static String classic(List<Block> blocks) {
        List<Object> numbers = new ArrayList<>(List.of(1, 7, blocks.size()));
        for (int b = 0; b < blocks.size(); b++) {
            List<Long> sizes = blocks.get(b).sizes;
            numbers.addAll(List.of(blocks.get(b).ranks, sizes.size()));
            for (int r = 0; r < sizes.size(); r++) {
                numbers.addAll(List.of(sizes.get(r), 3, 0, name(b, r).orElseThrow()));
            }
        }
        return numbers.stream().map(Object::toString).collect(Collectors.joining(" "));
    }

    private static Selector selector(String release, String text) {
        Configuration configuration = Configuration.of(release).withRules(RuleText.of("test", text));
        assertThat(configuration.rules().orElseThrow().rejection()).isEmpty();
        return Selector.of(configuration);
    }
}
