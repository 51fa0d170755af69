package org.collsim.profile;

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
import org.collsim.io.Decimals;
import org.collsim.io.InputException;
import org.collsim.io.Tsv;
import org.collsim.io.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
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
            "null_type");
    private static final int REQUIRED = 5;
    private static final int TOTAL_US = 5;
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

    private record CallShape(
            Collective collective, int ranks, int count, int typeBytes, Flag commutes, Flag inPlace, Flag nullType) {}

    private CallTable() {}

    static Profile read(String name, InputStream in) throws IOException {
        Tsv table = new Tsv(name, in, COLUMNS, REQUIRED);
        Map<CallShape, double[]> sums = new LinkedHashMap<>();
        Set<String> others = new TreeSet<>();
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
            double calls = number(table, 4, groupMark);
            double micros = table.has(TOTAL_US) ? number(table, TOTAL_US, groupMark) : 0;
            CallShape shape = shape(table, others);
            if (shape == null) {
                otherMicros += micros;
            } else if (calls > 0) {
                double[] sum = sums.computeIfAbsent(shape, unused -> new double[2]);
                sum[0] += calls;
                sum[1] += micros;
            }
        }
        List<ProfiledCalls> rows = new ArrayList<>();
        Set<Assumption> seen = EnumSet.noneOf(Assumption.class);
        Map<List<?>, Set<CallKind>> kinds = new HashMap<>();
        sums.forEach((shape, sum) -> rows.add(new ProfiledCalls(
                List.of(call(shape, seen)),
                Optional.empty(),
                kinds.computeIfAbsent(
                        List.of(shape.collective, shape.typeBytes == 0, shape.commutes, shape.inPlace, shape.nullType),
                        unused -> kinds(shape)),
                (long) Math.ceil(sum[0]),
                table.has(TOTAL_US) ? OptionalDouble.of(sum[1]) : OptionalDouble.empty())));
        List<String> notes =
                others.isEmpty() ? List.of() : List.of(name + ": no rule changes " + Words.list(others, "or"));
        return new Profile(name, rows, otherMicros, seen, notes);
    }

    /** Null, with the reason added, for calls that no rule changes. */
    private static @Nullable CallShape shape(Tsv table, Set<String> others) {
        Collective collective = Collective.find(table.text(0)).orElse(null);
        if (collective == null) {
            if (!OTHER_COLLECTIVE.matcher(table.text(0)).matches()) {
                throw table.error("'" + table.text(0) + "' is no collective");
            }
            others.add(table.text(0).toLowerCase(Locale.ROOT).replace("mpi_", ""));
            return null;
        }
        boolean sized = collective != Collective.BARRIER;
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
        return new CallShape(
                collective,
                ranks,
                count,
                typeBytes,
                collective.isReduction() ? flag(table, 6) : Flag.YES,
                collective.allowsInPlace() ? flag(table, 7) : Flag.NO,
                collective.hasTwoSides() ? flag(table, 8) : Flag.NO);
    }

    private static Call call(CallShape shape, Set<Assumption> seen) {
        Call call = Call.of(shape.collective, shape.ranks, shape.count, shape.typeBytes);
        if (shape.nullType == Flag.YES) {
            seen.add(Assumption.VALID_TYPES);
        }
        if (shape.commutes == Flag.NO) {
            seen.add(Assumption.COMMUTATIVE);
        }
        if (shape.inPlace == Flag.YES && shape.collective.hasTwoSides()) {
            seen.add(Assumption.SAME_ARGUMENTS);
        }
        return call.withCommutative(shape.commutes != Flag.NO);
    }

    private static Set<CallKind> kinds(CallShape shape) {
        Set<CallKind> kinds = EnumSet.noneOf(CallKind.class);
        Call plain = Call.of(shape.collective, 2, 2, 2);
        for (CallKind kind : CallKind.of(shape.collective, Set.of())) {
            Call example = kind.apply(plain);
            boolean nullType = kind.ruledOutBy(shape.collective).equals(Optional.of(Assumption.VALID_TYPES));
            if (kind == CallKind.EMPTY_TYPE
                    ? shape.typeBytes == 0
                    : shape.commutes.allows(example.commutative())
                            && (shape.inPlace.allows(example.arguments(0).inPlace())
                                    || kind == CallKind.IGNORED_NULL_TYPE)
                            && (!nullType || shape.nullType != Flag.NO)) {
                kinds.add(kind);
            }
        }
        return Collections.unmodifiableSet(kinds);
    }

    private static Flag flag(Tsv table, int column) {
        return table.has(column) ? Flag.values()[table.zeroOrOne(column)] : Flag.UNKNOWN;
    }

    private static double number(Tsv table, int column, String groupMark) {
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
