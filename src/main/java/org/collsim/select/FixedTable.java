package org.collsim.select;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.collect.Memo;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Templates;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.Condition.PowerOfTwo;
import org.collsim.select.Decision.Reading;
import org.collsim.select.Decision.Sizing;

/** Compiles one collective's section of a table in {@code rules/builtin/}, whose README gives the syntax. */
record FixedTable(TunedParameters tuned, Release release, Collective collective, MessageSize size) {
    private static final String INDENT = "    ";
    private static final String OTHERWISE = "otherwise";
    private static final String PLAIN_LIMIT = "(ranks|bytes) < \\w+";
    private static final Memo<List<Object>, Decision> COMPILED = new Memo<>();

    /** The tables' names for what a rank reads from its own arguments. */
    private record OwnSize(String word, MessageSize size) implements Reading {
        @Override
        public long of(Call call, int rank) {
            if (word.equals("bytes")) {
                return size.bytes(call, rank);
            }
            return call.hasEvenBlocks()
                    ? call.arguments(rank).recvCount()
                    : Collections.min(
                            call.counts().subList(0, Math.min(call.counts().size(), call.commSize())));
        }
    }

    static Decision compile(TunedParameters tuned, Collective collective) {
        Release release = tuned.parameters().release();
        FixedTable table =
                new FixedTable(tuned, release, collective, MessageSize.forFixedDecision(release, collective));
        if (collective == SCAN || collective == EXSCAN) {
            return table.leaf("linear", "there is no table for " + collective);
        }
        // A table reads only its own collective's parameters.
        List<Setting> own = tuned.parameters().settings().stream()
                .filter(setting -> setting.name().startsWith(TunedParameters.PREFIX + collective))
                .toList();
        return COMPILED.get(
                List.of(release, collective, own), () -> new Sizing(table.size, table.rows(table.section(), "", "")));
    }

    private List<String> section() {
        String name = release.has(SelectionTrait.BANDED_FIXED_DECISIONS) ? "banded.txt" : "sloped.txt";
        String text = Templates.text(Selector.class, "builtin/" + name) + "\n";
        int start = text.indexOf('\n', text.indexOf("[" + collective + "]")) + 1;
        return List.of(text.substring(start, text.indexOf("\n\n", start)).split("\n", -1));
    }

    /**
     * Compiles the first row, which leads to the rest if it does not hold.
     *
     * @param before the last plain limit of the rows above, where this one's range begins; or empty
     */
    private Decision rows(List<String> lines, String parent, String before) {
        String[] sides = lines.getFirst().split("->", 2);
        String condition = sides[0].strip();
        List<String> indented = lines.stream()
                .skip(1)
                .takeWhile(line -> line.startsWith(INDENT))
                .map(line -> line.substring(INDENT.length()))
                .toList();
        String row = Stream.of(parent, inWords(before, condition))
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
        Decision decision = sides.length > 1 ? leaf(sides[1].strip(), row) : rows(indented, row, "");
        if (condition.equals(OTHERWISE)) {
            return decision;
        }
        Decision rest = rows(
                lines.subList(indented.size() + 1, lines.size()),
                parent,
                condition.matches(PLAIN_LIMIT) ? condition : before);
        for (String test : List.of(condition.split(",", -1)).reversed()) {
            decision = branch(test.strip().split(" ", -1), decision, rest);
        }
        return decision;
    }

    /** Such as {@code 8 to 15 ranks}, for {@code ranks < 16} after {@code ranks < 8}. */
    private static String inWords(String before, String condition) {
        boolean last = condition.equals(OTHERWISE);
        if (last ? before.isEmpty() : !condition.matches(PLAIN_LIMIT)) {
            return last ? "" : condition;
        }
        boolean ofRanks = (last ? before : condition).startsWith("ranks");
        long from = before.startsWith(ofRanks ? "ranks" : "bytes")
                ? Sizes.parse(StringUtils.substringAfter(before, "< "))
                : ofRanks ? 2 : 0;
        Interval range = last
                ? Interval.from(from)
                : new Interval(from, Sizes.parse(StringUtils.substringAfter(condition, "< ")) - 1);
        return ofRanks ? RegionWords.ranks(range) : RegionWords.bytes(range);
    }

    private Decision leaf(String text, String row) {
        int comma = text.indexOf(',');
        TunedAlgorithm algorithm =
                TunedAlgorithm.parse(release, collective, comma < 0 ? text : text.substring(0, comma));
        int segmentBytes = comma < 0 ? 0 : (int) Sizes.parse(text.substring(text.lastIndexOf(' ')));
        boolean fanout2 =
                release.has(SelectionTrait.FIXED_FANOUT_2) && (collective == ALLGATHER || collective == REDUCE);
        int requests = collective == ALLTOALL ? tuned.alltoallMaxRequests() : 0;
        return new Decision.Leaf(new Selection.Tuned(
                tuned.choice(algorithm, fanout2 ? 2 : 0, segmentBytes, requests),
                new Origin.Fixed(row.isEmpty() ? "default" : row, row.contains("bytes") || row.contains("B"))));
    }

    private Decision branch(String[] words, Decision then, Decision otherwise) {
        return switch (words[0]) {
            case "release" -> release.has(Versions.of(words[1])) ? then : otherwise;
            case "non-commutative" -> new Decision.Fork(Condition.NON_COMMUTATIVE, then, otherwise);
            case "odd" -> new Decision.Fork(Condition.ODD, then, otherwise);
            case "power-of-two" -> new Decision.Fork(new PowerOfTwo(true), then, otherwise);
            default -> {
                boolean sloped = words.length > 3;
                String measured = sloped ? words[4] : words[0];
                Condition condition = sloped ? line(words) : limit(words);
                yield measured.equals("ranks")
                        ? new Decision.Fork(condition, then, otherwise)
                        : new Decision.Fork(condition, new OwnSize(measured, size), then, otherwise);
            }
        };
    }

    /** {@code measure < value}. */
    private Condition limit(String[] words) {
        int equals = words[2].indexOf('=');
        long value = Sizes.parse(words[2].substring(equals + 1));
        String parameter = equals < 0 ? "" : TunedParameters.PREFIX + words[2].substring(0, equals);
        if (equals >= 0 && TunedParameters.names(release).contains(parameter)) {
            value = tuned.parameters().integer(parameter, (int) value);
        }
        Measure measure = measure(words[0]);
        long limit = words[1].equals("<=") || words[1].equals(">") ? value + 1 : value;
        // Open MPI compares ranks as signed numbers, but sizes as unsigned ones.
        return new Condition.Limit(measure, measure == RANKS ? Math.max(0, limit) : limit, words[1].startsWith("<"));
    }

    /** {@code ranks < slope * measure + intercept}. */
    private Condition line(String[] words) {
        String[] fraction = words[2].split("/", -1);
        double slope = Double.parseDouble(fraction[0]) / (fraction.length > 1 ? Double.parseDouble(fraction[1]) : 1);
        boolean mustPass = words[1].equals("<") || words[1].equals(">=");
        return new Condition.Line(
                measure(words[4]), slope, Double.parseDouble(words[6]), mustPass, words[1].startsWith(">"));
    }

    private Measure measure(String word) {
        return word.equals("ranks") ? RANKS : word.equals("bytes") ? size.measure() : COUNT;
    }
}
