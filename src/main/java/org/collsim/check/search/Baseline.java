package org.collsim.check.search;

import static java.util.Comparator.comparingLong;
import static org.collsim.check.Code.DYNAMIC_RULES_OFF;
import static org.collsim.check.Code.RULES_INERT;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.check.Code;
import org.collsim.check.Severity;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.rules.Block;
import org.collsim.rules.HanFile.HanSection;
import org.collsim.rules.HanFile.LevelRules;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Interval.RankBand;

/**
 * A check's findings by what they are about, so that those of two versions of a file can be matched. A finding is old if
 * older ones of its code and severity covered its ranks and sizes, however lines have moved and blocks were split.
 */
final class Baseline {
    /** @param what a collective's section, block or rule; or all that is known of anything else */
    private record Affected(String what, Interval ranks, Interval bytes) {
        Affected(String what) {
            this(what, Interval.ANY_RANKS, Interval.ALL);
        }
    }

    private record Heading(Code code, Severity severity, String what) {}

    private final Optional<RuleText> text;
    private final Optional<Baseline> older;
    private final Map<Integer, Affected> ofTuned = new HashMap<>();
    private final Map<Integer, Affected> ofHan = new HashMap<>();
    private final Map<Heading, Set<Affected>> found = new HashMap<>();

    Baseline(Configuration configuration, Optional<RuleFile> meant, Optional<Baseline> older) {
        this.older = older;
        text = configuration.rules().map(RuleFile::text);
        meant.ifPresent(file -> file.sections().forEach(section -> index(file, section)));
        configuration.hanRules().ifPresent(file -> file.sections().forEach(this::index));
    }

    private void index(RuleFile file, Section section) {
        ofTuned.put(section.offset(), new Affected("section " + section.id()));
        Interval[] served = ConsultedSection.servedRanks(file, section);
        for (int i = 0; i < served.length; i++) {
            Block block = section.blocks().get(i);
            Interval ranks = served[i];
            if (!ranks.isEmpty()) {
                ofTuned.put(block.offset(), new Affected("block " + section.id(), ranks, Interval.ALL));
                ConsultedSection.spans(file, block)
                        .forEach(span -> ofTuned.put(
                                span.rule().offset(), new Affected("rule " + section.id(), ranks, span.bytes())));
            }
        }
    }

    private void index(HanSection section) {
        for (LevelRules level : section.levels()) {
            String where = section.collective() + " " + level.level();
            ofHan.put(level.offset(), new Affected(where));
            level.blocks()
                    .forEach(block -> block.entries()
                            .forEach(entry -> ofHan.put(
                                    entry.offset(),
                                    new Affected(where
                                            + List.of(
                                                    block.minRanks(),
                                                    entry.minBytes(),
                                                    entry.component(),
                                                    entry.algorithm())))));
        }
    }

    void add(Topic topic, Location location) {
        Affected extent = extent(topic, location);
        found.computeIfAbsent(new Heading(topic.code(), topic.severity(), extent.what), key -> new HashSet<>())
                .add(extent);
    }

    boolean isOld(Topic topic, Location location) {
        Affected extent = extent(topic, location);
        Set<Affected> known = older.map(old -> old.found.get(new Heading(topic.code(), topic.severity(), extent.what)))
                .orElse(Set.of());
        return known.contains(extent)
                || RankBand.cut(extent.ranks, List.copyOf(known), Affected::ranks).stream()
                        .allMatch(band -> covers(band.things(), extent.bytes));
    }

    private static boolean covers(List<Affected> extents, Interval bytes) {
        long reached = bytes.min() - 1;
        for (Interval each : extents.stream()
                .map(Affected::bytes)
                .sorted(comparingLong(Interval::min))
                .toList()) {
            reached = each.min() - 1 <= reached ? Math.max(reached, each.max()) : reached;
        }
        return reached >= bytes.max();
    }

    /** What no call reaches, or is no rule, is known by its text. */
    private Affected extent(Topic topic, Location location) {
        if (topic.code() == RULES_INERT || topic.code() == DYNAMIC_RULES_OFF) {
            return new Affected(topic.variant()); // it is about a whole file, whatever that starts with
        }
        Affected indexed = location.setting() != null
                ? null
                : (location.text(text).equals(text) ? ofTuned : ofHan).get(location.offset());
        return indexed != null
                ? indexed
                : new Affected(
                        location.place(text).source().replaceAll("\\s+", " ").strip());
    }
}
