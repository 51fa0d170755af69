package org.collsim.profile;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.io.InputException;
import org.collsim.io.files.Tsv;
import org.collsim.io.text.Decimals;
import org.collsim.io.text.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;
import org.jspecify.annotations.Nullable;

/** Reads the columns of {@code decide} with {@code calls}, and what else a wrapper noted. */
final class CallTable {
    private static final List<String> COLUMNS = List.of(
            "collective",
            "comm_size",
            "count",
            "type_size",
            "calls",
            "total_us",
            "commutative",
            "in_place",
            "null_type",
            "ignored_differ",
            "mixed_types",
            "contiguous",
            "buffers",
            "job_size",
            "ppn",
            "map_by");
    private static final int REQUIRED = 5;
    private static final int TOTAL_US = 5;
    private static final int COMMUTATIVE = 6;
    private static final int IN_PLACE = 7;
    private static final int NULL_TYPE = 8;
    private static final int IGNORED_DIFFER = 9;
    private static final int MIXED_TYPES = 10;
    private static final int CONTIGUOUS = 11;
    private static final int BUFFERS = 12;
    private static final int JOB_SIZE = 13;

    private static final int PPN = 14;
    private static final int MAP_BY = 15;
    private static final int MAX_ROWS = 10_000_000;
    private static final double MAX_NUMBER = 1e100;
    private static final Pattern DECIMALS = Pattern.compile("[.,]\\d{1,2}$");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([.,]\\d{3})+");

    /** Tables of several ranks or runs may have been joined, or summed in a spreadsheet. */
    private static final Pattern NO_CALL = Pattern.compile("(?is)collective|(grand )?total|sum|#.*");

    private static final Pattern OTHER_COLLECTIVE = Pattern.compile(
            "(?i)(mpi_)?i?(neighbor_)?((all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce|reduce_scatter(_block)?|barrier|bcast|(ex)?scan)(_init)?");

    /** Whether a row's calls have a property. A table without the column does not say. */
    private enum Flag {
        NO,
        YES,
        UNKNOWN;

        boolean allows(boolean has) {
            return this == UNKNOWN || has == (this == YES);
        }
    }

    /** How a row's calls are made, whatever their size. */
    private record Manner(
            Collective collective,
            boolean emptyType,
            Flag commutes,
            Flag inPlace,
            Flag nullType,
            Flag ignoredDiffer,
            Flag mixedTypes,
            Flag contiguous) {
        boolean breaks(Assumption assumption) {
            return switch (assumption) {
                case COMMUTATIVE -> commutes == Flag.NO;
                case VALID_TYPES -> nullType == Flag.YES;
                case SAME_ARGUMENTS -> nullType == Flag.YES || ignoredDiffer == Flag.YES || mixedTypes == Flag.YES;
                case CONTIGUOUS_TYPES -> contiguous == Flag.NO;
            };
        }

        boolean allows(CallKind kind) {
            Call example = kind.apply(Call.of(collective, 2, 2, 2));
            boolean fits = commutes.allows(example.commutative())
                    && inPlace.allows(example.arguments(0).inPlace());
            return switch (kind) {
                case EMPTY_TYPE -> emptyType;
                // These are about the other ranks, and only the root can be in place.
                case IGNORED_NULL_TYPE -> nullType.allows(true);
                case IGNORED_ZERO -> ignoredDiffer.allows(true);
                case IN_PLACE, IN_PLACE_UNEVEN -> fits && (!collective.hasTwoSides() || ignoredDiffer.allows(true));
                default ->
                    kind.ruledOutBy(collective)
                            .map(assumption -> switch (assumption) {
                                case COMMUTATIVE -> fits;
                                case VALID_TYPES -> fits && nullType.allows(true);
                                case SAME_ARGUMENTS -> mixedTypes == Flag.YES || (fits && mixedTypes.allows(true));
                                case CONTIGUOUS_TYPES -> contiguous.allows(false);
                            })
                            .orElse(fits);
            };
        }
    }

    private record CallShape(Manner manner, Call call) {}

    private final String name;
    private final Tsv table;

    /** The kinds of call that the table lists and that no rule changes. */
    private final Set<String> others = new TreeSet<>();

    CallTable(String name, InputStream in) throws IOException {
        this.name = name;
        table = new Tsv(name, in, COLUMNS, REQUIRED);
    }

    Profile read() {
        Map<CallShape, double[]> sums = new LinkedHashMap<>();
        Set<Integer> commSizes = new TreeSet<>();
        double otherMicros = 0;
        String groupMark = "";
        for (int rows = 1; table.next(); rows++) {
            if (rows > MAX_ROWS) {
                throw table.error("more rows than the limit of 10 million");
            }
            if (NO_CALL.matcher(table.text(0)).matches()) {
                continue;
            }
            // The times' decimal mark tells which one groups the thousands of a count.
            Matcher decimals = DECIMALS.matcher(table.has(TOTAL_US) ? table.text(TOTAL_US) : "");
            groupMark = !decimals.find() ? groupMark : decimals.group().startsWith(".") ? "," : ".";
            double calls = number(4, groupMark);
            double micros = table.has(TOTAL_US) ? number(TOTAL_US, groupMark) : 0;
            CallShape shape = shape();
            if (table.has(JOB_SIZE)) {
                commSizes.add(table.integer(JOB_SIZE));
            }
            otherMicros += shape == null || !shape.call.blocking() ? micros : 0;
            if (shape != null && calls > 0) {
                double[] sum = sums.computeIfAbsent(shape, _ -> new double[2]);
                commSizes.add(shape.call.commSize());
                sum[0] += calls;
                sum[1] += micros;
            }
        }
        List<ProfiledCalls> rows = new ArrayList<>();
        List<ProfiledCalls> nonBlocking = new ArrayList<>();
        Map<Manner, Set<CallKind>> kinds = new HashMap<>();
        sums.forEach((shape, sum) -> (shape.call.blocking() ? rows : nonBlocking)
                .add(new ProfiledCalls(
                        List.of(shape.call),
                        Optional.empty(),
                        kinds.computeIfAbsent(shape.manner, CallTable::kinds),
                        (long) Math.ceil(sum[0]),
                        table.has(TOTAL_US) ? OptionalDouble.of(sum[1]) : OptionalDouble.empty())));
        List<String> notes =
                others.isEmpty() ? List.of() : List.of(name + ": no rule changes " + Words.list(others, "or"));
        Set<Assumption> seen = EnumSet.noneOf(Assumption.class);
        Set<Assumption> evidence = EnumSet.noneOf(Assumption.class);
        for (Assumption assumption : Assumption.values()) {
            if (kinds.keySet().stream().anyMatch(manner -> manner.breaks(assumption))) {
                seen.add(assumption);
            } else if (records(assumption)) {
                evidence.add(assumption);
            }
        }
        return new Profile(
                name,
                rows,
                otherMicros,
                seen,
                evidence,
                commSizes.stream().map(Interval::of).toList(),
                List.of(),
                notes,
                nonBlocking);
    }

    private boolean records(Assumption assumption) {
        return switch (assumption) {
            case COMMUTATIVE -> table.has(COMMUTATIVE);
            case VALID_TYPES -> table.has(NULL_TYPE);
            case SAME_ARGUMENTS -> table.has(IGNORED_DIFFER) && table.has(MIXED_TYPES);
            case CONTIGUOUS_TYPES -> table.has(CONTIGUOUS);
        };
    }

    /** Null, with the reason added, for calls that no rule or parameter changes. */
    private @Nullable CallShape shape() {
        String word = table.text(0);
        Optional<Collective> blocking = Collective.find(word);
        Optional<Collective> started = blocking.isPresent()
                ? Optional.empty()
                : Collective.findNonBlocking(word)
                        .filter(each -> !NbcAlgorithm.of(each).isEmpty());
        Collective collective =
                blocking.filter(Collective::isTunable).or(() -> started).orElse(null);
        if (collective == null) {
            if (!OTHER_COLLECTIVE.matcher(word).matches()) {
                throw table.error("'" + word + "' is no collective");
            }
            others.add(word.toLowerCase(Locale.ROOT).replace("mpi_", ""));
            return null;
        }
        boolean sized = collective != BARRIER;
        int ranks = table.integer(1);
        int count = sized ? table.integer(2) : 0;
        int typeBytes = sized ? table.integer(3) : 0;
        if (ranks < 1 || count < 0 || typeBytes < 0) {
            throw table.error("comm_size is at least 1, and count and type_size are at least 0");
        }
        if (ranks == 1 || (sized && count == 0)) {
            others.add(ranks == 1 ? "calls on one rank" : "calls of count 0");
            return null;
        }
        boolean twoSides = collective.hasTwoSides();
        Manner manner = new Manner(
                collective,
                typeBytes == 0,
                collective.isReduction() ? flag(COMMUTATIVE) : Flag.YES,
                collective.allowsInPlace() ? flag(IN_PLACE) : Flag.NO,
                twoSides ? flag(NULL_TYPE) : Flag.NO,
                twoSides ? flag(IGNORED_DIFFER) : Flag.NO,
                twoSides || collective == BCAST ? flag(MIXED_TYPES) : Flag.NO,
                sized ? flag(CONTIGUOUS) : Flag.YES);
        int perNode = table.has(PPN) ? Math.max(0, table.integer(PPN)) : 0;
        Call call = Call.of(collective, ranks, count, typeBytes)
                .withCommutative(manner.commutes != Flag.NO)
                .withBuffers(sized ? buffers() : BufferKind.HOST)
                .withLayout(
                        table.has(MAP_BY) && table.text(MAP_BY).equalsIgnoreCase("node")
                                ? Layout.byNode(perNode)
                                : new Layout(perNode));
        return new CallShape(manner, started.isPresent() ? call.nonBlocking() : call);
    }

    private static Set<CallKind> kinds(Manner manner) {
        Set<CallKind> kinds = EnumSet.copyOf(CallKind.of(manner.collective, Set.of()));
        kinds.removeIf(kind -> !manner.allows(kind));
        return Collections.unmodifiableSet(kinds);
    }

    private BufferKind buffers() {
        String word = table.has(BUFFERS) ? table.text(BUFFERS) : "host";
        try {
            return BufferKind.parse(word);
        } catch (InputException e) {
            throw table.error(String.valueOf(e.getMessage()));
        }
    }

    private Flag flag(int column) {
        return table.has(column) ? Flag.values()[table.zeroOrOne(column)] : Flag.UNKNOWN;
    }

    private double number(int column, String groupMark) {
        String text = table.text(column);
        double number;
        try {
            number = Decimals.parse(
                    GROUPED.matcher(text).matches() ? text.replace(groupMark, "") : text, groupMark.equals("."));
        } catch (InputException e) {
            throw table.error(COLUMNS.get(column) + ": " + e.getMessage());
        }
        if (!(number >= 0 && number < MAX_NUMBER)) {
            throw table.error(COLUMNS.get(column) + " is '" + text + "', not a number from 0 up");
        }
        return number;
    }
}
