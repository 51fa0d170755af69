package org.collsim.estimate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.estimate.Covariance.Design;
import org.collsim.estimate.Covariance.Point;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealVector;

/** What one series measured against another, on the squeezed scale. */
final class Differences {
    private final List<Point> points = new ArrayList<>();
    private final List<Double> noiseShares = new ArrayList<>();
    private final List<Double> values = new ArrayList<>();
    private final boolean ofRepeats;

    Differences(boolean ofRepeats) {
        this.ofRepeats = ofRepeats;
    }

    void add(Point point, double noiseShare, double value) {
        points.add(point);
        noiseShares.add(noiseShare);
        values.add(value);
    }

    boolean isEmpty() {
        return points.isEmpty();
    }

    Design design() {
        return new Design(points, noiseShares, ofRepeats);
    }

    RealVector values() {
        return new ArrayRealVector(values.toArray(Double[]::new));
    }

    /** One part for each sweep. */
    Stream<Differences> byLaunch() {
        Map<Integer, Differences> parts = new LinkedHashMap<>();
        IntStream.range(0, points.size())
                .forEach(i -> parts.computeIfAbsent(points.get(i).launch(), _ -> new Differences(ofRepeats))
                        .add(points.get(i), noiseShares.get(i), values.get(i)));
        return parts.values().stream();
    }
}
