package org.collsim.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.HanLevel;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile.Rejection;

/**
 * Han's rule file as one release reads it. Positions are byte offsets.
 *
 * @param sections none if it does not load
 * @param end where the reader stopped
 */
public record HanFile(
        RuleText text, Release release, List<HanSection> sections, Optional<Rejection> rejection, int end) {
    /** The rules of one collective, which is named as in {@code CollectiveIds}. */
    public record HanSection(int offset, String collective, List<LevelRules> levels) {
        public Stream<HanEntry> entries() {
            return levels.stream().flatMap(level -> level.blocks.stream()).flatMap(block -> block.entries.stream());
        }
    }

    public record LevelRules(int offset, HanLevel level, List<HanBlock> blocks) {}

    /** The entries for communicators of that level with so many ranks or more. */
    public record HanBlock(int offset, int minRanks, List<HanEntry> entries) {}

    /**
     * @param minBytes unsigned
     * @param algorithm han's id after an {@code @}, or 0
     */
    public record HanEntry(int offset, long minBytes, String component, int algorithm) {}

    public static HanFile read(RuleText text, Release release) {
        return new HanReader(text, release).read();
    }

    /** A file that Open MPI cannot open, and so goes without. */
    public static HanFile unreadable(String name, Release release, String reason) {

        return new HanFile(RuleText.of(name, ""), release, List.of(), Optional.of(Rejection.unreadable(reason)), 0);
    }

    public boolean loads() {
        return rejection.isEmpty();
    }

    public HanFile readBy(Release other) {
        return rejection.filter(Rejection::isUnreadable).isPresent()
                ? new HanFile(text, other, sections, rejection, end)
                : read(text, other);
    }

    /** The blocks that are consulted: those of the level's last mention in the collective's last section. */
    public List<HanBlock> blocks(Collective collective, HanLevel level) {
        List<HanBlock> blocks = List.of();
        for (HanSection section : sections) {
            if (section.collective.equals(collective.toString())) {
                blocks = List.of();
                for (LevelRules rules : section.levels) {
                    blocks = rules.level == level ? rules.blocks : blocks;
                }
            }
        }
        return blocks;
    }

    public long entryCount() {
        return sections.stream().flatMap(HanSection::entries).count();
    }
}
