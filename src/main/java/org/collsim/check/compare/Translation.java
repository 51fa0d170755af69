package org.collsim.check.compare;

import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.check.compare.WantedChoice.WantedRule;
import org.collsim.check.map.Axis;
import org.collsim.mca.Parameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Draft;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.Matching;
import org.collsim.select.Interval;
import org.collsim.select.Interval.IntervalMap;
import org.collsim.select.Interval.IntervalMap.Stretch;
import org.collsim.select.Interval.RankBand;
import org.collsim.select.Measure;
import org.collsim.select.MessageSize;
import org.collsim.select.Region;
import org.jspecify.annotations.Nullable;

/**
 * One collective's blocks for the target. The source's rules are taken from its lookup tables and not from regions, so
 * that those which only uneven or in-place calls reach are kept too.
 */
final class Translation {
    private final Converter converter;
    private final RuleFile source;
    private final Collective collective;
    private final KeptDefaults pins;
    private final Comments comments;
    private final TunedParameters untouched;
    private final List<TunedAlgorithm> algorithms;
    private final Measure sourceSize;
    private final Axis axis;
    private final Samples samples;

    private final List<Draft.Band> bands = new ArrayList<>();
    private final Set<Rule> liveRules = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean namesAlgorithm;
    private boolean keepsDefaults;

    Translation(Converter converter, RuleFile source, Collective collective, KeptDefaults pins, Comments comments) {
        this.converter = converter;
        this.source = source;
        this.collective = collective;
        this.pins = pins;
        this.comments = comments;
        untouched = new TunedParameters(Parameters.none(source.release()));
        algorithms = TunedAlgorithm.of(source.release(), collective);
        sourceSize = MessageSize.forRules(source.release(), collective).measure();
        axis = new Axis(
                MessageSize.forRules(converter.target(), collective).measure(),
                converter.typeBytes().orElse(Axis.usualTypeBytes(collective)));
        samples = new Samples(converter.scope(), axis);

        Interval all = Region.all(collective).ranks();
        Optional<Section> section = source.section(collective);
        if (section.isEmpty()) {
            translate(all, null, List.of());
        } else {
            long oneNode = converter.layout().isKnown() ? converter.layout().ranksPerNode() : all.max();
            translate(section.get(), all.intersect(Interval.upTo(oneNode)), true);
            translate(section.get(), all.intersect(Interval.from(oneNode + 1)), false);
        }
    }

    Collective collective() {
        return collective;
    }

    KeptDefaults pins() {
        return pins;
    }

    Axis axis() {
        return axis;
    }

    /** None if they would change nothing. A block for a scan does even when empty: it takes the call from basic. */
    List<Draft.Band> bands() {
        boolean scan = collective == SCAN || collective == EXSCAN;
        boolean matter = namesAlgorithm || (scan && source.section(collective).isPresent());
        return matter && isConsulted() ? bands : List.of();
    }

    /** Whether the target looks at rules for this collective at all. */
    boolean isConsulted() {
        int id = CollectiveIds.of(converter.target(), collective);
        return id >= 0 && CollectiveIds.consulted(converter.target(), id).isPresent();
    }

    /** Whether one release looks up the count and the other does not. */
    boolean countIsRedefined() {
        return (sourceSize == TYPE_BYTES_TIMES_RANKS) != (axis.measure() == TYPE_BYTES_TIMES_RANKS);
    }

    boolean keepsDefaults() {
        return keepsDefaults && isConsulted();
    }

    int liveRules() {
        return liveRules.size();
    }

    /** The ranks that share a block made for fewer ranks, although the thresholds may have moved. */
    List<Interval> betweenSamples() {
        return samples.skipped();
    }

    private void translate(Section section, Interval ranks, boolean singleNode) {
        Partition blocks = Matching.blocks(source, section, singleNode ? Distribution.SINGLE_NODE : Distribution.ANY);
        for (int piece = 0; piece < blocks.pieces(); piece++) {
            Interval covered = Interval.ofPiece(blocks, piece).intersect(ranks);
            if (covered.isEmpty()) {
                continue;
            }
            Block block = blocks.entry(piece) == Partition.NO_ENTRY
                    ? null
                    : section.blocks().get(blocks.entry(piece));
            List<String> above = new ArrayList<>(comments.take(section.offset()));
            above.addAll(block == null ? List.of() : comments.take(block.offset()));
            translate(covered, block, above);
        }
    }

    private void translate(Interval ranks, @Nullable Block block, List<String> above) {
        List<Stretch<WantedRule>> last = List.of();
        for (RankBand<WantedChoice> band :
                RankBand.cut(ranks, wishes(ranks, block), wish -> wish.region().ranks())) {
            for (int sample : samples.of(band)) {
                IntervalMap<WantedRule> sizeMap = new IntervalMap<>(WantedRule.NONE);
                for (WantedChoice wish : band.things()) {
                    sizeMap.paint(axis.at(wish.region(), sample), wish.entry());
                }
                List<Stretch<WantedRule>> stretches = sizeMap.stretches(Interval.ALL);
                if (!stretches.equals(last)) {
                    bands.add(new Draft.Band(sample, steps(stretches, block), last.isEmpty() ? above : List.of()));
                    last = stretches;
                }
            }
        }
    }

    /** In the order of painting: the rules that pass the decision on, the old default, and the rules that decide. */
    private List<WantedChoice> wishes(Interval ranks, @Nullable Block block) {
        Region calls = Region.all(collective).narrow(RANKS, ranks);
        List<WantedChoice> passing = new ArrayList<>();
        List<WantedChoice> deciding = new ArrayList<>();
        for (Stretch<WantedRule> stretch :
                block == null ? List.of(new Stretch<>(Interval.ALL, WantedRule.NONE)) : read(block)) {
            Rule rule = stretch.value().rule();
            WantedChoice wish =
                    new WantedChoice(axis.forType(calls.narrow(sourceSize, stretch.sizes())), stretch.value());
            (rule == null || rule.algorithm() == 0 ? passing : deciding).add(wish);
        }
        List<WantedChoice> wishes = new ArrayList<>(passing);
        for (WantedChoice pin : pins.wishes()) {
            if (!pin.region().ranks().intersect(ranks).isEmpty()
                    && passing.stream()
                            .anyMatch(wish ->
                                    !wish.region().intersect(pin.region()).isEmpty())) {
                wishes.add(pin);
            }
        }
        wishes.addAll(deciding);
        return wishes;
    }

    /** The block as the source release searches it. */
    private List<Stretch<WantedRule>> read(Block block) {
        Partition sizes = Matching.rules(source, block);
        List<Stretch<WantedRule>> stretches = new ArrayList<>();
        int pieces = sourceSize == NOTHING ? 1 : sizes.pieceOf(Long.MAX_VALUE) + 1;
        boolean oneChoice = true;
        for (int piece = 0; piece < pieces; piece++) {
            WantedRule entry = sizes.entry(piece) == Partition.NO_ENTRY
                    ? WantedRule.NONE
                    : entry(block.rules().get(sizes.entry(piece)));
            stretches.add(new Stretch<>(Interval.ofPiece(sizes, piece), entry));
            oneChoice &= entry.choice() != null
                    && entry.choice().equals(stretches.getFirst().value().choice());
        }
        return oneChoice && countIsRedefined()
                ? List.of(new Stretch<>(Interval.ALL, stretches.getFirst().value()))
                : stretches;
    }

    private WantedRule entry(Rule rule) {
        if (rule.algorithm() != 0) {
            liveRules.add(rule);
        }
        if (rule.algorithm() < 1 || rule.algorithm() > algorithms.size()) {
            return new WantedRule(null, rule);
        }
        int requests = (int) rule.column(Knob.MAX_REQUESTS);
        Choice choice =
                untouched.choice(algorithms.get(rule.algorithm() - 1), rule.fanout(), rule.segmentBytes(), requests);
        return new WantedRule(
                pins.newFailure(choice).isPresent()
                        ? null
                        : WantedChoice.carried(choice, source.release(), converter.target()),
                rule);
    }

    private List<Draft.Step> steps(List<Stretch<WantedRule>> stretches, @Nullable Block block) {
        Release target = converter.target();
        List<Draft.Step> steps = new ArrayList<>();
        for (Stretch<WantedRule> stretch : stretches) {
            long from = stretch.sizes().min();
            if (from > Integer.MAX_VALUE && target.has(SelectionTrait.INT_RULES)) {
                break;
            }
            WantedRule entry = stretch.value();
            boolean pinned = entry.rule() == null && entry.choice() != null;
            namesAlgorithm |= entry.choice() != null;
            keepsDefaults |= pinned;
            String comment = entry.rule() == null
                    ? ""
                    : comments.takeForRule(entry.rule().offset());
            steps.add(new Draft.Step(from, entry.choice(), pinned ? KeptDefaults.comment(source.release()) : comment));
        }
        // A classic block without rules would do, but only with a C library that allocates 0 bytes.
        boolean gap = block == null && steps.size() == 1 && steps.getFirst().choice() == null;
        return gap && converter.format() == RuleFile.Format.JSON ? List.of() : steps;
    }
}
