package org.collsim.timings;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Components.Component;

/**
 * What all sizes of one benchmark run have in common.
 *
 * @param ambiguous whether its name, {@code default}, is also that of one of the collective's algorithms
 */
record Series(
        Collective collective,
        TimedChoice candidate,
        boolean ambiguous,
        int ranks,
        long typeBytes,
        Conditions conditions) {
    private static final Set<String> DEFAULT_NAMES = Set.of("0", "default", "ignore", "fixed", "tuned", "han");

    private static final Pattern HAN_NAME = Pattern.compile("han ?[ _@:/-] ?(\\w+)");

    private static final int MAX_RANKS = 1 << 24;

    /** Interprets what a file states, and what the options give where it does not. */
    static Series of(Map<Column, String> stated, ReadOptions options) {
        Facts facts = new Facts(stated, options);
        Collective collective = Collective.parse(facts.required(Column.COLLECTIVE));
        facts.required(Column.RANKS);
        int ranks = facts.number(Column.RANKS);
        if (ranks < 2 || ranks > MAX_RANKS) {
            throw new InputException("ranks must be from 2 to 2^24, not " + ranks);
        }
        TimedChoice candidate = candidate(facts, collective, options.release());
        boolean ambiguous = candidate.isDefault()
                && TunedAlgorithm.byName(options.release(), collective, facts.text(Column.ALGORITHM))
                        .isPresent();
        return new Series(collective, candidate, ambiguous, ranks, facts.number(Column.TYPE_SIZE), facts.conditions());
    }

    String describe(Release release) {
        List<String> labels = new ArrayList<>(conditions.labels());
        labels.remove("buffers=host");
        return collective + " on " + ranks + " ranks" + (labels.isEmpty() ? "" : " (" + String.join(", ", labels) + ")")
                + " by " + candidate.describe(release);
    }

    /** Whether a size leaves the call no element, so that it returns before it reaches tuned. */
    boolean isEmptyAt(long osuBytes) {
        long blocks = collective == REDUCE_SCATTER_BLOCK ? ranks : 1;
        return collective != BARRIER && osuBytes < blocks * (collective.isReduction() ? Math.max(1, typeBytes) : 1);
    }

    private static TimedChoice candidate(Facts facts, Collective collective, Release release) {
        String name = Labels.withShortNames(facts.required(Column.ALGORITHM));
        if (Character.isDigit(name.charAt(0))) {
            name = Long.toString(Numbers.whole(Column.ALGORITHM, name));
        }
        if (DEFAULT_NAMES.contains(name)) {
            return TimedChoice.DEFAULT;
        }
        if (name.matches("hcoll|ucc")) {
            return TimedChoice.of(Component.valueOf(name.toUpperCase(Locale.ROOT)));
        }
        String typed = name.replace(' ', '_');
        Matcher han = HAN_NAME.matcher(name);
        if (han.matches()) {
            return TimedChoice.of(new HanChoice(
                    collective,
                    hanAlgorithm(release, collective, han.group(1)),
                    facts.number(Column.SEGMENT_SIZE, (int) HanChoice.DEFAULT_SEGMENT_BYTES),
                    0,
                    0));
        }
        return new TimedChoice(Choice.of(
                release,
                TunedAlgorithm.byName(release, collective, "basic_" + name)
                        .or(() -> TunedAlgorithm.byName(release, collective, typed.replace("_tree", "")))
                        .orElseGet(() -> TunedAlgorithm.parse(release, collective, typed)),
                facts.number(Column.FANOUT, TimedChoice.FORCED_FANOUT),
                facts.number(Column.SEGMENT_SIZE),
                facts.number(Column.MAX_REQUESTS)));
    }

    private static HanAlgorithm hanAlgorithm(Release release, Collective collective, String name) {
        List<HanAlgorithm> known = HanAlgorithm.of(release, collective);
        return known.stream()
                .filter(algorithm -> algorithm.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException("han has no " + collective + " algorithm '" + name
                        + "' in Open MPI " + release + (known.isEmpty() ? "" : ", only " + Words.list(known, "and"))));
    }

    /** What is known of a run, from its file or else from the options. */
    record Facts(Map<Column, String> stated, ReadOptions options) {
        String text(Column column) {
            String text = stated.getOrDefault(column, "").strip();
            text = text.isEmpty() ? options.given().getOrDefault(column.toString(), "") : text;
            long slots =
                    text.isEmpty() && column == Column.RANKS ? (long) number(Column.NODES) * number(Column.PPN) : 0;
            return slots > 0 ? Long.toString(slots) : text;
        }

        Conditions conditions() {
            String buffers = text(Column.BUFFERS).toLowerCase(Locale.ROOT);
            return new Conditions(
                    text(Column.JOB),
                    number(Column.NODES),
                    number(Column.PPN),
                    text(Column.MAP_BY).toLowerCase(Locale.ROOT),
                    buffers.matches("host|cpu|none|-") ? "" : buffers);
        }

        String required(Column column) {
            String text = text(column);
            if (text.isEmpty()) {
                throw new InputException(
                        "nothing states the " + column + "; add --given " + column + "=..., or for logs --pattern");
            }
            return text;
        }

        /** 0 if nothing states it. */
        int number(Column column) {
            return number(column, 0);
        }

        int number(Column column, int otherwise) {
            String text = text(column);
            long number = text.isEmpty() || text.equals("-") ? otherwise : Numbers.whole(column, text);
            if (number > Integer.MAX_VALUE) {
                throw new InputException(column + " must be below 2^31, not " + text);
            }
            return (int) number;
        }
    }
}
