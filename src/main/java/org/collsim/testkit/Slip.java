package org.collsim.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.collsim.rules.RuleText;

/** One way in which people damage a file. It fits any file, because its positions wrap around. */
public final class Slip {
    private enum Typo {
        LINE_LOST,
        LINE_TWICE,
        LINES_SWAPPED,
        EXTRA_COLUMN,
        HEADER,
        OTHER_NUMBER,
        JUNK
    }

    private static final List<String> JUNK = List.of(
            "4k|1.5|1e3|-1|010|08|0x10|0x|1,024|ring|v2|// 3|- 7|-#|+2|22|4294967297|2147483648|99999999999999999999|\r|\u00e9|#"
                    .split("\\|", -1));

    private final Typo kind;
    private final int line;
    private final int variant;

    private Slip(Typo kind, int line, int variant) {
        this.kind = kind;
        this.line = line;
        this.variant = variant;
    }

    static Arbitrary<Slip> any() {
        List<Typo> kinds = new ArrayList<>(List.of(Typo.values()));
        kinds.add(Typo.JUNK);
        return Combinators.combine(
                        Arbitraries.of(kinds),
                        Any.of(IntStream.range(0, 240)),
                        Any.of(IntStream.range(0, 12 * JUNK.size())))
                .as(Slip::new);
    }

    /** None half the time, and else mostly one. */
    static Arbitrary<List<Slip>> some(boolean allowed) {
        return allowed
                ? Combinators.combine(
                                Arbitraries.of(0, 0, 0, 0, 0, 1, 1, 1, 2, 3),
                                any().list().ofSize(3))
                        .as((count, slips) -> slips.subList(0, count))
                : Arbitraries.just(List.of());
    }

    static RuleText text(String name, List<String> lines, List<Slip> slips) {
        List<String> damaged = lines;
        for (Slip slip : slips) {
            damaged = slip.damage(damaged);
        }
        return RuleText.of(name, String.join("\n", damaged) + "\n");
    }

    /** The lines of a file after this slip. */
    public List<String> damage(List<String> before) {
        List<String> lines = new ArrayList<>(before.isEmpty() ? List.of("") : before);
        int at = line % lines.size();
        String old = lines.get(at);
        switch (kind) {
            case LINE_LOST -> lines.remove(at);
            case LINE_TWICE -> lines.add(at, old);
            case LINES_SWAPPED -> Collections.swap(lines, at, variant % lines.size());
            case EXTRA_COLUMN -> lines.set(at, old + " " + 4 * (variant % 2));
            case HEADER -> lines.add(variant % 3 / 2, "rule-file-version-" + (1 + variant % 2));
            case OTHER_NUMBER -> lines.set(at, old.replaceFirst("\\d+", "" + variant % 5));
            case JUNK -> {
                String[] words = old.split(" ", -1);
                words[variant / JUNK.size() % words.length] = JUNK.get(variant % JUNK.size());
                lines.set(at, String.join(" ", words));
            }
        }
        return lines;
    }

    @Override
    public String toString() {
        return kind + " at " + line + ", variant " + variant;
    }
}
