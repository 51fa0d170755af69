package org.collsim.profile;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/**
 * An application's calls of the collectives that rule files reach.
 *
 * @param otherMicros the time in collective calls that no rule changes, such as gatherv or those on one rank
 * @param seen the assumptions that some call breaks
 * @param evidence the assumptions that the profile shows to hold for every call in it
 * @param commSizes those of the job and of the communicators that it is seen to use
 * @param unrecorded the collectives that the profiler does not count
 * @param notes what was left out or estimated
 * @param nonBlocking the calls whose algorithm a parameter of libnbc chooses; their time is part of {@code otherMicros}
 */
public record Profile(
        String name,
        List<ProfiledCalls> rows,
        double otherMicros,
        Set<Assumption> seen,
        Set<Assumption> evidence,
        List<Interval> commSizes,
        List<UnseenCalls> unrecorded,
        List<String> notes,
        List<ProfiledCalls> nonBlocking) {
    private static final int HEAD_BYTES = 4096;

    /** A check tries so many rows with every kind of arguments and on every layout. */
    public static final int ROWS_TRIED_IN_EVERY_WAY = 500;

    public Profile {
        rows = List.copyOf(rows);
        if (rows.isEmpty() && nonBlocking.isEmpty()) {
            throw new InputException(name + ": no call in it is one that a rule could change");
        }
    }

    public Profile(
            String name,
            List<ProfiledCalls> rows,
            double otherMicros,
            Set<Assumption> seen,
            Set<Assumption> evidence,
            List<Interval> commSizes,
            List<UnseenCalls> unrecorded,
            List<String> notes) {
        this(name, rows, otherMicros, seen, evidence, commSizes, unrecorded, notes, List.of());
    }

    /** Reads a table of calls, or mpiP's report. */
    public static Profile read(Path file) {
        try (InputStream in = new BufferedInputStream(InputFiles.open(file))) {
            in.mark(HEAD_BYTES);
            String head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1).replace("\0", "");
            in.reset();
            return head.toLowerCase(Locale.ROOT).contains("@ mpip")
                    ? new MpipReport().read(file.toString(), InputFiles.reader(in))
                    : new CallTable(file.toString(), in).read();
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    /**
     * The calls that the program may make without the profile showing them.
     *
     * @param maxRanks holds only if it leaves out some rows, as the job may be larger than any row's communicator
     */
    public Stream<UnseenCalls> unseen(int maxRanks) {
        Interval asked = rows.stream().allMatch(row -> row.call().commSize() <= maxRanks)
                ? Interval.from(2)
                : new Interval(2, maxRanks);
        return Stream.concat(
                unrecorded.stream(),
                commSizes.stream()
                        .map(asked::intersect)
                        .filter(ranks -> !ranks.isEmpty())
                        .flatMap(UnseenCalls::ofLibrary));
    }

    /** Whether {@link #requireKept} accepts the assumption. Do not suggest one that it does not. */
    public boolean permits(Assumption assumption) {
        return objection(assumption).isEmpty();
    }

    /** Refuses a promise that the application is seen to break, or that common programs break unseen. */
    public void requireKept(Set<Assumption> assumed) {
        for (Assumption each : Assumption.values()) {
            if (each.followsFrom(assumed)) {
                objection(each).ifPresent(why -> {
                    throw new InputException(name + why);
                });
            }
        }
    }

    private Optional<String> objection(Assumption assumption) {
        if (seen.contains(assumption)) {
            return Optional.of(" has calls for which it is not true that " + assumption.meaning() + "; leave "
                    + assumption + " out of --assume");
        }
        return rows.stream()
                .filter(row -> assumption == Assumption.SAME_ARGUMENTS && mayPassZero(row))
                .findFirst()
                .map(row -> " does not show what its " + row.call().collective()
                        + " calls pass for the count that MPI ignores. Many programs pass 0, and rules that assume"
                        + " same-arguments can give them wrong data. Record the program with the current"
                        + " docs/examples/count_calls.c, or leave same-arguments out: --assume "
                        + Stream.of(Assumption.values())
                                .filter(other -> other != assumption && !seen.contains(other))
                                .map(Assumption::toString)
                                .collect(joining(",")));
    }

    private static boolean mayPassZero(ProfiledCalls row) {
        Collective collective = row.call().collective();
        // No rule for alltoallv depends on its arguments.
        return collective.hasTwoSides()
                && collective != ALLTOALLV
                && (row.kinds().contains(CallKind.IGNORED_ZERO) || row.kinds().contains(CallKind.IN_PLACE));
    }

    /**
     * Calls of one kind and size, or those of one of mpiP's buckets.
     *
     * @param samples the calls that stand for these in equal parts: just one where the profile is exact
     * @param bucket the calls that these may be, where the profile is not exact
     * @param kinds the ways of making the call that the profile does not rule out
     * @param calls how many a rank makes
     * @param totalMicros what a rank spends in all of them
     */
    public record ProfiledCalls(
            List<Call> samples, Optional<Region> bucket, Set<CallKind> kinds, long calls, OptionalDouble totalMicros) {

        /** What a rank spends in these rows. One without a time counts as 0. */
        public static double sumMicros(List<ProfiledCalls> rows) {
            return rows.stream().mapToDouble(row -> row.totalMicros.orElse(0)).sum();
        }

        /** A typical one. */
        public Call call() {
            return samples.get(samples.size() / 2);
        }

        public Region region() {
            return bucket.orElseGet(() -> like(call(), Interval.of(call().commSize())));
        }

        /** The calls that differ from this one at most in their number of ranks. */
        static Region like(Call call, Interval ranks) {
            Region region = Region.all(call.collective()).narrow(RANKS, ranks);
            for (Measure measure : List.of(COMMUTATIVE, COUNT, TYPE_BYTES)) {
                region = region.narrow(measure, Interval.of(measure.of(call)));
            }
            return region;
        }
    }
}
