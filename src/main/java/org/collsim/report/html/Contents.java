package org.collsim.report.html;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.collsim.check.map.Scope;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.sim.machine.Machine;
import org.collsim.timings.Measurements;

/**
 * What a report is about. Start with {@link #of} and add to it.
 *
 * @param other what to compare the subject with; without it, that is its release's default
 * @param machine on which times are predicted; without it, none are
 */
public record Contents(
        Configuration subject,
        Optional<Configuration> other,
        Scope scope,
        Measurements measurements,
        List<String> timingNames,
        Optional<Machine> machine) {

    /** A listed layout serves one number of ranks only. */
    public Contents {
        OptionalInt listed = subject.layout().listedRanks();
        if (listed.isPresent()) {
            Interval only = Interval.of(listed.getAsInt());
            scope = scope.withRanks(scope.ranks().stream().map(only::intersect).toList());
        }
    }

    public static Contents of(Configuration subject) {
        return new Contents(subject, Optional.empty(), Scope.ALL, Measurements.NONE, List.of(), Optional.empty());
    }

    public Contents comparedWith(Configuration second) {
        return new Contents(subject, Optional.of(second), scope, measurements, timingNames, machine);
    }

    public Contents withScope(Scope calls) {
        return new Contents(
                subject,
                other,
                calls.assuming(calls.assumed().isEmpty() ? scope.assumed() : calls.assumed()),
                measurements,
                timingNames,
                machine);
    }

    /** @param names where the times come from, for the page's header */
    public Contents withMeasurements(Measurements times, String... names) {
        return new Contents(subject, other, scope, times, List.of(names), machine);
    }

    public Contents withMachine(Machine model) {
        return new Contents(subject, other, scope, measurements, timingNames, Optional.of(model));
    }
}
