package org.collsim.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.ids.CollectiveIds;

/**
 * What one release makes of a rule file.
 *
 * @param format the reader that had the last word
 * @param sections in file order, repeats too; none if the file did not load
 * @param slips what the JSON reader passes over without a warning
 */
public record RuleFile(
        RuleText text,
        Release release,
        Format format,
        List<Section> sections,
        Optional<Rejection> rejection,
        List<JsonSlip> slips) {

    /** The two syntaxes. */
    public enum Format {
        CLASSIC,
        JSON
    }

    public RuleFile {
        sections = List.copyOf(sections);
        slips = List.copyOf(slips);
    }

    /** Reads any bytes at all: a file that does not load is a result with a {@link #rejection()}. */
    public static RuleFile read(RuleText text, Release release) {
        if (release.has(SelectionTrait.JSON_RULES)) {
            try {
                return new JsonRulesReader(text, release).read(JsonRulesReader.parse(text));
            } catch (NotLoaded expected) {
                // Open MPI hands what is not JSON to the classic reader.
            }
        }
        return new ClassicReader(text, release).read();
    }

    /** A file that Open MPI cannot open. */
    public static RuleFile unreadable(String name, Release release, String reason) {

        return rejected(RuleText.of(name, ""), release, Format.CLASSIC, Rejection.unreadable(reason));
    }

    static RuleFile rejected(RuleText text, Release release, Format format, Rejection rejection) {
        return new RuleFile(text, release, format, List.of(), Optional.of(rejection), List.of());
    }

    /** The same bytes as another release reads them. */
    public RuleFile readBy(Release other) {
        return rejection
                .filter(Rejection::isUnreadable)
                .map(why -> rejected(text, other, format, why))
                .orElseGet(() -> read(text, other));
    }

    /** Where and why the text is not JSON to Open MPI, if it is not. */
    public Optional<Rejection> jsonSyntaxError() {
        try {
            JsonRulesReader.parse(text);
            return Optional.empty();
        } catch (NotLoaded e) {
            return Optional.of(e.rejection);
        }
    }

    public boolean loads() {
        return rejection.isEmpty();
    }

    /** The section that tuned consults for a collective: of repeated ones, the last. */
    public Optional<Section> section(Collective collective) {
        int id = CollectiveIds.of(release, collective);
        return sections.reversed().stream()
                .filter(section -> section.id() == id)
                .findFirst()
                .filter(_ -> CollectiveIds.consulted(release, id).isPresent());
    }

    public int ruleCount() {
        return (int) rules().count();
    }

    /** All rules in file order, also those that no call reaches. */
    public Stream<Rule> rules() {
        return sections.stream().flatMap(section -> section.blocks().stream()).flatMap(block -> block.rules().stream());
    }

    /** Something in a JSON rule file that loads, but not as it was meant. */
    public record JsonSlip(SlipKind kind, int offset, String message, String remedy) {

        /** What the reader does with it. */
        public enum SlipKind {
            UNKNOWN_KEY,
            REPEATED_KEY,
            COMM_MAX_INF,
            TRUNCATED,
            RULE_WITHOUT_ALG,
            BAD_ALG
        }
    }

    /**
     * Why a rule file does not load. The offset is where Open MPI's reader gives up, which is often well after the
     * mistake; {@link org.collsim.rules.outline.Outline} finds that.
     */
    public record Rejection(Cause cause, int offset, String message, Crash crash) {

        /** What the reader objects to. */
        public enum Cause {
            UNREADABLE,
            ENDS_EARLY,
            NEGATIVE,
            TOO_MANY_COLLECTIVES,
            UNKNOWN_COLLECTIVE,
            FIRST_RULE_NOT_ZERO,
            COUNT_TOO_LARGE,
            JSON_STRUCTURE,
            /** In han's file: a collective, level, component or algorithm. */
            UNKNOWN_WORD
        }

        /** Whether the process dies in {@code MPI_Init}, where it would otherwise go on without the file. */
        public enum Crash {
            NO,
            POSSIBLY,
            YES
        }

        /** Whether the file could not even be opened. */
        public boolean isUnreadable() {
            return cause == Cause.UNREADABLE;
        }

        static Rejection unreadable(String reason) {
            return new Rejection(Cause.UNREADABLE, 0, "it cannot be opened: " + reason, Crash.NO);
        }
    }
}
