package org.collsim.profile;

import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.RANKS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;
import org.collsim.select.Region;

/** Reads mpiP's report. It gives times by buckets of ranks and sizes, and counts only by call site. */
final class MpipReport {
    /** mpiP lists no more buckets than this. */
    private static final int LISTED = 20;

    /** Where mpiP gives no size, the calls are taken to be spread over those up to this one. */
    private static final long USUAL_MAX_BYTES = 1 << 20;

    /** mpiP 3.5 has no wrappers for these. */
    private static final List<Collective> UNRECORDED = List.of(EXSCAN, REDUCE_SCATTER_BLOCK);

    private record Bucket(Interval ranks, Interval bytes, double percent) {}

    /** One collective, summed over all tasks. */
    private static final class Totals {
        final List<Bucket> buckets = new ArrayList<>();
        /** The count and the microseconds, by call site. */
        final Map<String, double[]> sites = new HashMap<>();

        Interval bytes = Interval.upTo(-1);
    }

    private final Map<Collective, Totals> totals = new EnumMap<>(Collective.class);
    private int tasks;
    private double meanSeconds;
    private double mpiMicros;
    private int buckets;
    private double otherPercent;

    Profile read(String name, Reader text) throws IOException {
        BufferedReader lines = new BufferedReader(text);
        String section = "";
        long number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String plain = line.strip().toLowerCase(Locale.ROOT);
            number++;
            if (plain.startsWith("@---")) {
                section = plain.substring(4).strip();
            } else if (plain.startsWith("@ mpi task assignment")) {
                tasks++;
            } else {
                try {
                    row(section, plain.split("\\s+", -1));
                } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
                    throw InputException.at(name, number, "this is not a whole row of mpiP's report");
                }
            }
        }
        if (!section.startsWith("end of report")) {
            throw InputException.at(name, number, "mpiP's report is cut off here");
        }
        if (tasks < 2) {
            throw new InputException(name + ": mpiP's report names " + Words.count(tasks, "task") + ", not 2 or more");
        }
        return profile(name);
    }

    private void row(String section, String[] words) {
        if (section.startsWith("mpi time") && words[0].equals("*")) {
            mpiMicros = 1e6 * amount(words[2]);
        } else if (section.startsWith("task time") && words[0].equals("mean")) {
            meanSeconds = amount(words[1]);
        } else if (section.startsWith("task time") && words[0].equals("aggregate")) {
            // The concise report does not list the tasks.
            tasks = tasks > 0 || meanSeconds == 0 ? tasks : (int) Math.rint(amount(words[1]) / meanSeconds);
            mpiMicros = 1e6 * amount(words[2]);
        }
        Collective collective =
                Collective.find(words[0]).filter(Collective::isTunable).orElse(null);
        if (section.startsWith("aggregate collective time") && words.length > 3 && words[3].equals("-")) {
            buckets++;
            otherPercent += collective == null ? amount(words[1]) : 0;
        }
        if (collective == null) {
            return;
        }
        Totals own = totals.computeIfAbsent(collective, _ -> new Totals());
        if (section.startsWith("aggregate collective time")) {
            own.buckets.add(new Bucket(range(words[2], words[4]), range(words[5], words[7]), amount(words[1])));
        } else if (section.startsWith("aggregate time")) {
            // Releases before 3.5 have no count here, and may have another column in its place.
            boolean counted = words.length > 5 && words[5].matches("\\d+");
            own.sites.put(words[1], new double[] {counted ? amount(words[5]) : 0, 1e3 * amount(words[2])});
        } else if (section.startsWith("callsite time") && words[2].equals("*")) {
            own.sites.put(words[1], new double[] {amount(words[3]), 1e3 * amount(words[3]) * amount(words[5])});
        } else if (section.startsWith("callsite time statistics (all callsites")) {
            own.sites.putIfAbsent(words[1], new double[] {0, 1e3 * amount(words[2]) * amount(words[4])});
        } else if (section.startsWith("callsite message sent") && words[2].equals("*")) {
            Interval sent =
                    new Interval(unrounded(words[6]).min(), unrounded(words[4]).max());
            own.bytes = own.bytes.isEmpty()
                    ? sent
                    : new Interval(Math.min(sent.min(), own.bytes.min()), Math.max(sent.max(), own.bytes.max()));
        }
    }

    private Profile profile(String name) {
        List<ProfiledCalls> rows = new ArrayList<>();
        List<Collective> unsized = new ArrayList<>();
        totals.forEach((collective, own) -> {
            double count =
                    own.sites.values().stream().mapToDouble(site -> site[0]).sum();
            double micros =
                    own.sites.values().stream().mapToDouble(site -> site[1]).sum();
            boolean sized = !collective.takesCounts() || collective == ALLGATHERV;
            double listedMicros =
                    own.buckets.stream().mapToDouble(Bucket::percent).sum() / 100 * mpiMicros;
            double callsPerMicro = count / Math.max(1, Math.max(micros, listedMicros));
            for (Bucket bucket : own.buckets) {
                add(
                        rows,
                        collective,
                        bucket.ranks,
                        sized ? bucket.bytes : Interval.ALL,
                        bucket.percent / 100 * mpiMicros,
                        callsPerMicro);
            }
            if (own.buckets.isEmpty() || buckets >= LISTED) {
                sized &= !own.bytes.isEmpty();
                add(
                        rows,
                        collective,
                        Interval.ALL,
                        sized ? own.bytes : Interval.ALL,
                        Math.max(0, micros - listedMicros),
                        callsPerMicro);
            }
            if (!sized && collective != BARRIER) {
                unsized.add(collective);
            }
        });
        List<String> notes = new ArrayList<>(List.of(name
                + (buckets == 0
                        ? ": without -y in MPIP, mpiP gives no ranks and only the range of sizes"
                        : ": mpiP gives ranges of ranks and sizes; the calls in each are estimated from its time")));
        if (!unsized.isEmpty()) {
            notes.add(name + ": it gives no size for " + Words.list(unsized, "or") + ", so all sizes count");
        }
        List<ProfiledCalls> unrecorded = new ArrayList<>();
        UNRECORDED.stream()
                .filter(collective -> !totals.containsKey(collective))
                .forEach(collective -> add(unrecorded, collective, Interval.ALL, Interval.ALL, 0, 0));
        return new Profile(
                name,
                rows,
                otherPercent / 100 * mpiMicros / tasks,
                Set.of(),
                Set.of(),
                Stream.concat(rows.stream().map(row -> row.region().ranks()), Stream.of(Interval.of(tasks)))
                        .distinct()
                        .toList(),
                unrecorded.stream()
                        .map(row -> new UnseenCalls("mpiP does not record this collective", row))
                        .toList(),
                notes);
    }

    private void add(
            List<ProfiledCalls> rows,
            Collective collective,
            Interval ranks,
            Interval bytes,
            double micros,
            double callsPerMicro) {
        Region region = Region.all(collective).narrow(RANKS, ranks.intersect(Interval.upTo(tasks)));
        // A two-sided call in place shows as 0 bytes, whatever its size.
        Interval sent = totals.getOrDefault(collective, new Totals()).bytes;
        boolean mayBeZero = bytes.min() == 0 && (sent.isEmpty() || sent.min() == 0);
        Set<CallKind> kinds = EnumSet.copyOf(CallKind.of(collective, Set.of()));
        if (collective.hasTwoSides() && !collective.isRooted() && !mayBeZero) {
            kinds.removeAll(List.of(CallKind.IN_PLACE, CallKind.IN_PLACE_UNEVEN));
        }
        boolean anySize = collective == BARRIER || (collective.hasTwoSides() && bytes.min() == 0);
        region = anySize ? region : region.narrow(BLOCK_BYTES, bytes);
        if (region.isEmpty()) {
            return;
        }
        int mostRanks = (int) region.ranks().max();
        int typicalRanks =
                Math.max((int) region.ranks().min(), mostRanks == tasks ? tasks : Integer.highestOneBit(mostRanks));
        List<Call> samples = new ArrayList<>();
        long last = bytes.equals(Interval.ALL) ? USUAL_MAX_BYTES : Math.min(bytes.max(), Integer.MAX_VALUE);
        for (long size = Math.max(bytes.min(), Math.min(4, last));
                samples.isEmpty() || size <= last;
                size = nextSize(size, last)) {
            long typeBytes = collective.isReduction() && size % 4 == 0 ? 4 : 1;
            samples.add(
                    Call.of(collective, typicalRanks, (int) Math.min(size / typeBytes, Integer.MAX_VALUE), typeBytes));
        }
        rows.add(new ProfiledCalls(
                collective == BARRIER ? List.of(Call.of(collective, typicalRanks, 0, 0)) : samples,
                Optional.of(region),
                Set.copyOf(kinds),
                Math.max(1, Math.round(micros * callsPerMicro / tasks)),
                OptionalDouble.of(micros / tasks)));
    }

    /** Rules go by powers of two, so the last one in a range is not skipped. */
    private static long nextSize(long size, long last) {
        long top = Long.highestOneBit(last);
        return size < top ? Math.min(top, Math.max(1, 4 * size)) : last + 1;
    }

    /** The sizes that mpiP prints like this, with four digits. */
    private static Interval unrounded(String word) {
        long bytes = (long) amount(word);
        long half = (long) Math.pow(10, Long.toString(bytes).length() - 4) / 2;
        return new Interval(bytes - half, bytes + half);
    }

    private static Interval range(String min, String max) {
        return new Interval((long) amount(min), (long) amount(max));
    }

    private static double amount(String word) {
        double value = Double.parseDouble(word);
        if (!(value >= 0 && value < 1e18)) {
            throw new NumberFormatException(word);
        }
        return value;
    }
}
