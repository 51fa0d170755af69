package org.collsim.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.RuleFile.Rejection.Cause;
import org.collsim.rules.RuleFile.Rejection.Crash;
import org.collsim.rules.ids.CollectiveIds;

/** Reads the classic format, a flat stream of counted numbers, with the checks that one release makes and no others. */
final class ClassicReader {
    static final String VERSION_HEADER = "rule-file-version-";

    /** From about this many entries, Open MPI's allocation for them exceeds the memory of a usual node. */
    private static final long ENTRIES_BEYOND_MEMORY = 1L << 28;

    private final RuleText text;
    private final Release release;
    private final NumberScanner numbers;
    private final boolean cutsFirst;
    private final boolean intSizes;
    private boolean fifthColumn;
    private Crash crash = Crash.NO;

    ClassicReader(RuleText text, Release release) {
        this.text = text;
        this.release = release;
        intSizes = release.has(SelectionTrait.INT_RULES);
        cutsFirst = release.has(SelectionTrait.CUTS_BEFORE_SIGN_CHECK);
        numbers = new NumberScanner(text.bytes, intSizes);
    }

    RuleFile read() {
        try {
            fifthColumn = release.has(SelectionTrait.VERSION_HEADER) && numbers.versionHeader() > 1;
            int ids = CollectiveIds.names(release).size();
            long count = next("the number of collectives", cutsFirst);
            if (count > ids) {
                throw giveUp(
                        Cause.TOO_MANY_COLLECTIVES, "it promises " + count + " collectives, and there are only " + ids);
            }
            List<Section> sections = items(count, _ -> section(ids));
            return new RuleFile(text, release, RuleFile.Format.CLASSIC, sections, Optional.empty(), List.of());
        } catch (NotLoaded e) {
            return RuleFile.rejected(text, release, RuleFile.Format.CLASSIC, e.rejection);
        }
    }

    private Section section(int ids) {
        long id = next("a collective id", cutsFirst);
        int offset = numbers.start();
        if (id >= ids) {
            throw giveUp(Cause.UNKNOWN_COLLECTIVE, id + " is read as a collective id, and those end at " + (ids - 1));
        }
        return new Section((int) id, items(entries("a number of blocks"), _ -> block()), offset);
    }

    private Block block() {
        int commSize = (int) next("a communicator size", cutsFirst);
        int offset = numbers.start();
        List<Rule> rules = items(entries("a number of rules"), this::rule);
        return new Block(commSize, Integer.MAX_VALUE, Distribution.ANY, rules, offset);
    }

    private Rule rule(int index) {
        long bytes = next("a message size", intSizes);
        int offset = numbers.start();
        int algorithm = (int) next("an algorithm", cutsFirst);
        int fanout = (int) next("a fanout", cutsFirst);
        int segmentBytes = (int) next("a segment size", intSizes);
        long requests =
                fifthColumn && numbers.digitFollows() ? (int) next("max requests", false) : Rule.NO_FIFTH_COLUMN;
        if (index == 0 && bytes != 0) {
            String message = "a block's first rule is read as size " + bytes + ", and it must be 0";
            throw new NotLoaded(Cause.FIRST_RULE_NOT_ZERO, offset, message, crash);
        }
        return new Rule(bytes, Rule.NO_END, algorithm, fanout, segmentBytes, requests, offset);
    }

    /** Reads so many items, each given its index. The count comes from the file, so no room is reserved for it. */
    static <T> List<T> items(long count, IntFunction<T> item) {
        List<T> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(item.apply(items.size()));
        }
        return items;
    }

    /** Open MPI allocates for the low 32 bits of a count, but from 4.1 goes on reading for all 64. */
    private long entries(String what) {
        long count = next(what, cutsFirst);
        if ((int) count < 0) {
            throw giveUp(Cause.COUNT_TOO_LARGE, count + " is read as " + what + ", and cannot be allocated");
        }
        if (count != (int) count || (cutsFirst && count >= ENTRIES_BEYOND_MEMORY)) {
            crash = Crash.POSSIBLY;
        }
        return count;
    }

    private long next(String what, boolean cutTo32Bits) {
        if (!numbers.next()) {
            throw giveUp(Cause.ENDS_EARLY, "it ends where " + what + " is expected");
        }
        long value = cutTo32Bits ? (int) numbers.value() : numbers.value();
        if (value < 0) {
            throw giveUp(Cause.NEGATIVE, what + " is read as " + value + ", and cannot be negative");
        }
        return value;
    }

    private NotLoaded giveUp(Cause cause, String message) {
        return new NotLoaded(cause, numbers.start(), message, crash);
    }
}
