package org.collsim.report.html;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.collsim.io.text.Sizes;

/**
 * Rows of bars over a scale of sizes. It is markup and not a picture, so that it prints, takes the keyboard and has a
 * text form.
 *
 * @param kind its class in the style sheet
 * @param axis what the sizes measure; empty for barrier
 * @param branches the maps of han's sub-calls
 */
record Drawing(
        String kind,
        String title,
        String axis,
        Scale scale,
        List<Strip> strips,
        List<Swatch> keys,
        List<String> remarks,
        List<Drawing> branches) {
    /** No row is begun beyond this many bars. */
    static final int MAX_BARS = 3000;

    /** @param heading of the group of rows that starts here; or empty */
    record Strip(String heading, String label, String nodes, List<Bar> bars) {}

    /**
     * @param id empty unless something links here
     * @param anchor where a click leads; or empty
     * @param rule for a bar that leads to itself, the anchor of its rule; or empty
     * @param mark drawn if it fits, and then the name if that fits too
     * @param details its tooltip and its text form
     */
    record Bar(
            String id,
            String anchor,
            String rule,
            String look,
            Box extent,
            String mark,
            String name,
            List<Detail> details) {
        Bar {
            details = details.stream().filter(detail -> !detail.text.isEmpty()).toList();
        }
    }

    record Detail(String kind, String text) {}

    /** In percent of the scale. */
    record Box(double left, double width) {}

    record Swatch(String look, String text) {}

    record Tick(double left, String text) {}

    /** From so many doublings of a byte to so many. No bytes share the place of one. */
    record Scale(double from, double to) {
        static double doublings(double bytes) {
            return Math.log(Math.max(1, bytes)) / Math.log(2);
        }

        Box extent(double start, double end) {
            return new Box(percent(start), Math.round(100 * (percent(end) - percent(start))) / 100.0);
        }

        List<Tick> ticks() {
            List<Tick> ticks = new ArrayList<>();
            for (int power = 2 * (int) Math.ceil(Math.max(0, from) / 2); power < Math.min(to, 63); power += 2) {
                ticks.add(new Tick(percent(power), Sizes.format(1L << power)));
            }
            return ticks;
        }

        private double percent(double doublings) {
            return Math.round(10_000 * Math.clamp((doublings - from) / (to - from), 0, 1)) / 100.0;
        }
    }

    /** What the labels of the rows count, if they do not say so themselves. */
    String rowsName() {
        return kind.equals("map") ? "ranks" : "";
    }

    /** The first rows, up to the limit; only those are made. */
    static List<Strip> limited(Stream<Strip> rows) {
        List<Strip> strips = new ArrayList<>();
        int bars = 0;
        for (var next = rows.iterator(); bars < MAX_BARS && next.hasNext(); ) {
            strips.add(next.next());
            bars += strips.getLast().bars.size();
        }
        return strips;
    }

    /** What to say if rows were left out. */
    static List<String> leftOut(int rows) {
        return rows == 0 ? List.of() : List.of("Rows that are not drawn: " + rows + ". --ranks chooses others.");
    }
}
