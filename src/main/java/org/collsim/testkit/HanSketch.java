package org.collsim.testkit;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/** A file of han's for any release, as a flat list from which entries can be taken one by one. */
record HanSketch(List<SketchedEntry> entries) {
    /** @param algorithm wraps around han's ids; 0 names none */
    record SketchedEntry(
            Collective collective, HanLevel level, int ranks, long bytes, String component, int algorithm) {}

    static Arbitrary<HanSketch> any(List<Collective> collectives) {
        return Combinators.combine(
                        Arbitraries.of(collectives),
                        Arbitraries.of(
                                HanLevel.GLOBAL_COMMUNICATOR,
                                HanLevel.GLOBAL_COMMUNICATOR,
                                HanLevel.INTRA_NODE,
                                HanLevel.INTER_NODE),
                        Arbitraries.of(1, 1, 1, 1, 2, 3, 4, 8, 16),
                        Arbitraries.of(RuleSketch.SIZES),
                        Arbitraries.of("han", "han", "han", "han", "tuned", "tuned", "basic", "libnbc", "self", "sm"),
                        Any.of(IntStream.range(0, 12)))
                .as(SketchedEntry::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(10)
                .map(HanSketch::new);
    }

    List<String> lines(Release release) {
        List<String> lines = new ArrayList<>();
        List<List<SketchedEntry>> sections = grouped(entries, entry -> entry.collective.ordinal());
        lines.add(sections.size() + " # collectives");
        for (List<SketchedEntry> section : sections) {
            List<List<SketchedEntry>> levels = grouped(section, entry -> entry.level.ordinal());
            lines.add(section.getFirst().collective.toString());
            lines.add(levels.size() + " # levels");
            for (List<SketchedEntry> level : levels) {
                List<List<SketchedEntry>> blocks = grouped(level, SketchedEntry::ranks);
                lines.add(level.getFirst().level.ordinal() + " # " + level.getFirst().level);
                lines.add(blocks.size() + " # blocks");
                for (int i = 0; i < blocks.size(); i++) {
                    lines.add((i == 0 ? 1 : blocks.get(i).getFirst().ranks) + " # ranks");
                    write(RuleSketch.distinct(blocks.get(i), SketchedEntry::bytes, true), release, lines);
                }
            }
        }
        return lines;
    }

    private static void write(List<SketchedEntry> block, Release release, List<String> lines) {
        lines.add(block.size() + " # entries");
        for (int i = 0; i < block.size(); i++) {
            SketchedEntry entry = block.get(i);
            List<String> names = HanAlgorithm.enumerators(release, entry.collective.toString());
            int id = entry.algorithm % names.size();
            boolean named = id > 0 && entry.component.equals("han") && release.has(HanTrait.NAMES_ALGORITHMS);
            lines.add((i == 0 ? 0 : entry.bytes) + " " + entry.component + (named ? " @" + names.get(id) : ""));
        }
    }

    private static List<List<SketchedEntry>> grouped(List<SketchedEntry> all, Function<SketchedEntry, Integer> key) {
        return List.copyOf(all.stream()
                .collect(groupingBy(key, TreeMap::new, Collectors.toList()))
                .values());
    }
}
