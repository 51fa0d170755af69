package org.collsim.report;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.NOTHING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.NbcChoice;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Fill;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.check.map.DecisionMap.SubSelection;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.RegionWords;
import org.collsim.select.Selection;
import org.jspecify.annotations.Nullable;

/** Draws decision maps in characters: each span is its algorithm's id, and then a stroke that shows its source. */
public final class MapText {
    private static final int COLUMNS_PER_DOUBLING = 3;
    private static final int USUAL_DOUBLINGS = 24;
    private static final int MOST_DOUBLINGS = 32;
    private static final int LINE_WIDTH = 100;
    private static final int MAX_LISTED_FAILURES = 6;

    /** By id, from the 256 terminal colours nearest to a palette for colour-blind readers. */
    private static final int[] COLOURS = {245, 74, 214, 36, 175, 32, 185, 166, 141, 109};

    private static final String FAILING_COLOUR = "\033[1;97;41m";
    private static final String PLAIN = "\033[0m";
    static final String KEY = """
            A number is the algorithm that starts at that size. The stroke after it says why:
              - default   = rule   # forced   . unknown   * several in one column
              ! fails     ? fails if the operation is not commutative
            """;

    /** How a span is drawn. Neighbours that look alike and get the same are one run. */
    private record Look(char id, char stroke, String what) {}

    private record MapLine(Row row, String strokes) {}

    private final TextPage out;
    private final Release release;
    private final boolean colour;
    private final int columns;

    MapText(TextPage out, Release release, boolean colour, int doublings) {
        this.out = out;
        this.release = release;
        this.colour = colour;
        columns = (doublings + 1) * COLUMNS_PER_DOUBLING;
    }

    /** What the sizes measure; empty for barrier. */
    public static String axisWords(DecisionMap map) {
        Measure measure = map.axis().measure();
        if (measure == NOTHING) {
            return "";
        }
        return measure == BLOCK_BYTES && map.collective().hasBlockPerRank()
                ? "bytes per rank"
                : "bytes of the whole vector";
    }

    public static String ranks(Row row) {
        return DiffReport.ranks(row.ranks()) + (row.sample() ? " ~" : "");
    }

    /** Such as {@code 2-3 even nodes}; empty without a layout. */
    public static String nodes(Row row) {
        Interval nodes = row.nodes();
        Fill fill = row.fill() == Fill.ANY
                        && nodes.min() > 1
                        && row.ranks().isSingle()
                        && !row.layout().isEven((int) row.ranks().min())
                ? Fill.UNEVEN
                : row.fill();
        return !row.layout().isKnown()
                ? ""
                : DiffReport.ranks(nodes)
                        + (fill == Fill.ANY ? "" : " " + Words.lowerCase(fill))
                        + (nodes.max() == 1 ? " node" : " nodes");
    }

    /** Such as {@code hang: a radix below 2 makes it loop for ever}; empty if the calls are safe. */
    public static String failure(Span span) {
        return span.failure()
                .map(MapText::describe)
                .or(() -> span.risk().map(risk -> "if non-commutative, " + describe(risk)))
                .orElse("");
    }

    /** How many doublings from 1 byte show every threshold of a rule. */
    public static int doublings(List<DecisionMap> maps) {
        long largest = maps.stream()
                .flatMap(DecisionMap::spans)
                .filter(span -> span.source().isFile())
                .map(Span::bytes)
                .mapToLong(bytes -> bytes.isEndless() ? bytes.min() : bytes.max() + 1)
                .reduce(1, Math::max);
        int needed = Sizes.log2(largest);
        return Math.clamp(needed + needed % 2, USUAL_DOUBLINGS, MOST_DOUBLINGS);
    }

    private static String describe(Failure failure) {
        return Words.list(failure.outcomes(), "or") + ": " + failure.why();
    }

    void list(DecisionMap map) {
        TextTable table = new TextTable("ranks", "size", "selected", "");
        for (Row row : map.rows()) {
            String ranks = ranks(row) + onNodes(row);

            for (Span span : row.spans()) {
                String selected = SelectionWords.describe(release, span);
                table.add(ranks, RegionWords.bytes(span.bytes()), selected, failure(span));
                ranks = "";
                for (SubSelection sub : span.subCalls()) {
                    table.add(
                            "",
                            "",
                            "  " + sub.name() + ": " + SelectionWords.describe(release, sub),
                            sub.failure().map(MapText::describe).orElse(""));
                }
            }
        }
        table.writeTo(out);
    }

    void draw(DecisionMap map) {
        boolean sized = map.axis().measure() != NOTHING;
        List<MapLine> lines = lines(map, sized ? columns : 4 * COLUMNS_PER_DOUBLING);
        int width = "1024-2047".length();
        int nodesWidth = 0;
        for (MapLine line : lines) {
            width = Math.max(width, ranks(line.row).length());
            nodesWidth = Math.max(nodesWidth, nodes(line.row).length());
        }
        width += nodesWidth == 0 ? 0 : 2;
        out.write(StringUtils.leftPad("", nodesWidth) + StringUtils.leftPad("ranks", width) + (sized ? scale() : "")
                + "\n");
        for (MapLine line : lines) {
            out.write(StringUtils.leftPad(nodes(line.row), nodesWidth) + StringUtils.leftPad(ranks(line.row), width)
                    + "  " + line.strokes + "\n");
        }
        SortedSet<String> names = new TreeSet<>();
        Map<Failure, String> failures = new LinkedHashMap<>();
        for (Row row : map.rows()) {
            for (Span span : row.spans()) {
                names.add(id(span.selection()) + " " + SelectionWords.name(release, span.selection()));
                span.failure().ifPresent(failure -> failures.computeIfAbsent(failure, _ -> place(row, span, sized)));
            }
        }
        legend(names);
        failures.keySet().stream().limit(MAX_LISTED_FAILURES).forEach(failure -> {
            out.hanging(failure.isKnown() ? "  ! " : "  . ", describe(failure));
            out.write("    first at " + failures.get(failure) + "\n");
        });
    }

    /** Rows that follow one another and look the same share a line. */
    private List<MapLine> lines(DecisionMap map, int width) {
        List<MapLine> lines = new ArrayList<>();
        for (Row row : map.rows()) {
            String strokes = strokes(row, width);
            boolean joins =
                    !lines.isEmpty() && lines.getLast().strokes.equals(strokes) && row.follows(lines.getLast().row);
            lines.add(new MapLine(joins ? row.extendedFrom(lines.removeLast().row) : row, strokes));
        }
        return lines;
    }

    private static String place(Row row, Span span, boolean sized) {
        String source = span.source().toString();
        return RegionWords.ranks(row.ranks())
                + onNodes(row)
                + (sized ? ", " + RegionWords.bytes(span.bytes()) : "")
                + (source.isEmpty() ? "" : " [" + source + "]");
    }

    private void legend(SortedSet<String> names) {
        StringBuilder line = new StringBuilder();
        for (String name : names) {
            if (line.length() + name.length() + 2 > LINE_WIDTH) {
                out.write(line + "\n");
                line.setLength(0);
            }
            line.append("  ").append(name);
        }
        out.write(line + "\n");
    }

    private String scale() {
        StringBuilder scale = new StringBuilder();
        for (int doubling = 0; doubling * COLUMNS_PER_DOUBLING < columns; doubling += 2) {
            scale.append(" ".repeat(2 + doubling * COLUMNS_PER_DOUBLING - scale.length()));
            scale.append(Sizes.format(1L << doubling)
                    .replace(" ", "")
                    .replace("iB", "")
                    .replace("B", ""));
        }
        return scale.toString();
    }

    private String strokes(Row row, int width) {
        @Nullable Look[] looks = place(row, width);
        StringBuilder line = new StringBuilder();
        for (int start = 0, end; start < width; start = end) {
            Look look = looks[start];
            end = start + 1;
            while (end < width && Objects.equals(look, looks[end])) {
                end++;
            }
            if (look == null) {
                line.append(" ".repeat(end - start));
                continue;
            }
            // A failure one column wide shows its mark rather than its id.
            String run = (look.stroke == '!' && end - start == 1 ? '!' : look.id)
                    + String.valueOf(look.stroke).repeat(end - start - 1);
            line.append(colour ? paint(look) + run + PLAIN : run);
        }
        return line.toString().stripTrailing();
    }

    /** Spans too narrow for a column of their own share one with what follows, and a failure is never hidden. */
    private @Nullable Look[] place(Row row, int width) {
        @Nullable Look[] looks = new Look[width];
        int taken = -1;
        for (Span span : row.spans()) {
            long end = span.bytes().max();
            if ((end == 0 || column(span.bytes().min()) >= width)
                    && span.failure().isEmpty()) {
                continue;
            }
            int first = Math.min(width - 1, column(span.bytes().min()));
            int after = end == Long.MAX_VALUE ? width : Math.min(width, Math.max(first + 1, column(end + 1)));
            Look look = look(span);
            Look shared = first <= taken ? looks[first] : null;
            Arrays.fill(looks, first, after, look);
            if (shared != null && !shared.equals(look) && look.stroke != '!') {
                looks[first] = shared.stroke == '!' ? shared : new Look('*', '*', "");
            }
            taken = after - 1;
        }
        return looks;
    }

    private static int column(long bytes) {
        return bytes <= 1 ? 0 : (int) Math.round(COLUMNS_PER_DOUBLING * Math.log((double) bytes) / Math.log(2));
    }

    private Look look(Span span) {
        char stroke = span.source().isRule()
                        || (span.source().isFile() && !span.source().fixed())
                ? '='
                : span.source().forced() ? '#' : '-';
        stroke = span.failure().isPresent()
                ? span.failure().get().isKnown() ? '!' : '.'
                : span.risk().isPresent() ? '?' : stroke;
        return new Look(id(span.selection()), stroke, span.selection().describe(release));
    }

    /** Tuned's id; h or H for han's two; the capital of a libnbc algorithm; else the component's letter. */
    private static char id(Selection selection) {
        Selection best = selection.atBest();
        return switch (best.algorithm().orElse(null)) {
            case Choice choice -> Character.forDigit(choice.algorithm().id(), Character.MAX_RADIX);
            case NbcChoice nbc -> Character.toUpperCase(nbc.algorithm().label().charAt(0));
            case HanChoice han when han.isSimple() -> 'H';
            case null, default -> best.otherComponent().orElse("X").charAt(0);
        };
    }

    private static String paint(Look look) {
        if (look.stroke == '!') {
            return FAILING_COLOUR;
        }
        int shade = COLOURS[Character.isDigit(look.id) ? look.id - '0' : 0];
        return "\033[" + (look.stroke == '-' ? "" : "1;") + "38;5;" + shade + "m";
    }

    /** The words after the ranks of a row, such as {@code " on 2 nodes"}. */
    private static String onNodes(Row row) {
        return row.layout().isKnown() ? " on " + nodes(row) : "";
    }
}
