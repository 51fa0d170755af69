package org.collsim.release;

import java.util.Arrays;

/**
 * A set of releases, written as ranges with both ends included: {@code "4.1.8-4.1, 5.0.7-"}. An end may be left out,
 * and a line such as {@code 4.1} stands for all its patches.
 */
public final class Versions implements Trait {
    public static final Versions ALL = of("-");

    private static final int LAST = 999;

    private final String text;
    private final int[] bounds;

    private Versions(String text, int[] bounds) {
        this.text = text;
        this.bounds = bounds;
    }

    public static Versions of(String ranges) {
        String[] each = ranges.split(",", -1);
        int[] bounds = new int[2 * each.length];
        for (int i = 0; i < each.length; i++) {
            String[] ends = each[i].strip().split("-", -1);
            bounds[2 * i] = parse(ends[0], 0);
            bounds[2 * i + 1] = parse(ends[ends.length - 1], LAST);
        }
        return new Versions(ranges, bounds);
    }

    private static int parse(String version, int missing) {
        int[] parts = new int[3];
        Arrays.fill(parts, missing);
        String[] written = version.split("\\.", -1);
        for (int i = 0; i < written.length && !version.isEmpty(); i++) {
            parts[i] = Integer.parseInt(written[i]);
        }
        return number(parts[0], parts[1], parts[2]);
    }

    static int number(int major, int minor, int patch) {
        return (major * (LAST + 1) + minor) * (LAST + 1) + patch;
    }

    boolean contains(int number) {
        for (int i = 0; i < bounds.length; i += 2) {
            if (bounds[i] <= number && number <= bounds[i + 1]) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Versions versions() {
        return this;
    }

    @Override
    public String toString() {
        return text;
    }
}
