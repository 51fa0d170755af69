package org.collsim.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.HanFile.HanBlock;
import org.collsim.rules.HanFile.HanEntry;
import org.collsim.rules.HanFile.HanSection;
import org.collsim.rules.HanFile.LevelRules;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleFile.Rejection.Cause;
import org.collsim.rules.ids.CollectiveIds;

/** Reads han's file as {@code mca_coll_han_init_dynamic_rules} does: numbers as tuned's are read, and words between. */
final class HanReader {
    /** Han cuts a longer word after 32 bytes. */
    private static final Pattern WORD = Pattern.compile("\\S{1,32}");

    private static final Pattern BEFORE_WORD = Pattern.compile("(?:\\s|#[^\n]*+)*+");
    private static final Pattern BEFORE_MARK = Pattern.compile("(?:[ \t\n]|#[^\n]*+)*+");

    private final RuleText text;
    private final Release release;
    private final String chars;

    private int position;

    /** Where the last number or word began. */
    private int start;

    HanReader(RuleText text, Release release) {
        this.text = text;
        this.release = release;
        chars = text.latin1();
    }

    HanFile read() {
        try {
            List<HanSection> sections = counted("collectives", 1, _ -> section());
            return new HanFile(text, release, sections, Optional.empty(), position);
        } catch (NotLoaded e) {
            return new HanFile(text, release, List.of(), Optional.of(e.rejection), position);
        }
    }

    /** Reads a count and then that many items. The reader of an item is given its index. */
    private <T> List<T> counted(String what, int least, IntFunction<T> item) {
        return List.copyOf(ClassicReader.items(count("the number of " + what, least), item));
    }

    private HanSection section() {
        List<String> names = CollectiveIds.names(release);
        String collective = names.get(named("collective", names, true));
        return new HanSection(start, collective, counted("levels", 0, _ -> level(collective)));
    }

    private LevelRules level(String collective) {
        List<String> known =
                Stream.of(HanLevel.values()).map(HanLevel::toString).toList();
        long id = release.has(HanTrait.NAMES_ALGORITHMS) ? named("level", known, true) : count("a level", 0);
        require(id < known.size(), Cause.UNKNOWN_WORD, "han has no level " + id);
        return new LevelRules(start, HanLevel.values()[(int) id], counted("blocks", 0, i -> block(collective, i == 0)));
    }

    private HanBlock block(String collective, boolean first) {
        long ranks = count("a block's number of ranks", 1);
        require(
                !first || ranks == 1,
                Cause.FIRST_RULE_NOT_ZERO,
                "a level's first block is for " + ranks + " ranks, and must be for 1");
        return new HanBlock(start, (int) ranks, counted("entries", 0, i -> entry(collective, i == 0)));
    }

    private HanEntry entry(String collective, boolean first) {
        long bytes = number("an entry's size", true);
        int offset = start;
        require(
                !first || bytes == 0 || bytes == 1,
                Cause.FIRST_RULE_NOT_ZERO,
                "a block's first entry is for " + Long.toUnsignedString(bytes) + " bytes, and must be for 0");
        List<String> modules = HanLevel.modules(release);
        String component = modules.get(named("component", modules, false));
        int algorithm = component.equals("han") && release.has(HanTrait.NAMES_ALGORITHMS) && skips('@')
                ? algorithm(collective)
                : 0;
        if (skips('[')) {
            while (!skips(']') && position < text.length()) {
                number("the ] that ends a list", false);
            }
        }
        return new HanEntry(offset, bytes, component, algorithm);
    }

    private int algorithm(String collective) {
        List<String> names = HanAlgorithm.enumerators(release, collective);
        int before = position;
        if (names.size() == 1 && !word("an algorithm").equals(names.getFirst())) {
            throw new NotLoaded(
                    Cause.UNKNOWN_WORD,
                    start,
                    "han has no algorithms for " + collective + ", and looks the name up in a null pointer",
                    Rejection.Crash.YES);
        }
        position = before;
        return named(collective + " algorithm", names, true);
    }

    private int named(String what, List<String> names, boolean takesId) {
        String word = word("a " + what);
        int id = takesId && word.matches("[+]?0*\\d{1,2}|-0+") ? Integer.parseInt(word) : names.indexOf(word);
        require(id >= 0 && id < names.size(), Cause.UNKNOWN_WORD, "han has no " + what + " '" + word + "'");
        return id;
    }

    private long count(String what, int least) {
        long value = number(what, false);
        require(value >= least, Cause.NEGATIVE, what + " is " + value + ", and must be at least " + least);
        return value;
    }

    private long number(String what, boolean decimalOnly) {
        NumberScanner scanner = new NumberScanner(text.bytes, decimalOnly);
        scanner.seek(position);
        boolean found = scanner.next();
        start = scanner.start();
        position = scanner.end();
        require(found, Cause.ENDS_EARLY, "the file ends before " + what);
        return scanner.value();
    }

    /** A comment counts only where it starts a word. */
    private String word(String what) {
        start = skip(BEFORE_WORD);
        require(start < text.length(), Cause.ENDS_EARLY, "the file ends before " + what);
        return text.slice(start, skip(WORD));
    }

    /** Whether that character comes next, after blanks, line feeds and comments; a carriage return ends the search. */
    private boolean skips(char expected) {
        boolean found = text.byteAt(skip(BEFORE_MARK)) == expected;
        position += found ? 1 : 0;
        return found;
    }

    /** Passes over what the pattern matches here, and returns the new position. */
    private int skip(Pattern pattern) {
        Matcher match = pattern.matcher(chars).region(position, chars.length());
        position = match.lookingAt() ? match.end() : position;
        return position;
    }

    private void require(boolean holds, Cause cause, String message) {
        if (!holds) {
            throw new NotLoaded(cause, start, message, Rejection.Crash.NO);
        }
    }
}
