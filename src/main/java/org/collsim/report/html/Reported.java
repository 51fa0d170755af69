package org.collsim.report.html;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.check.walk.Mapper;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Layout;
import org.collsim.report.SelectionWords;
import org.collsim.report.chart.SizeCharts;
import org.collsim.select.Configuration;

/**
 * All that the page says of one configuration.
 *
 * @param outside the errors and warnings that only other ranks, layouts or kinds of call meet
 * @param maps one for each collective of the scope
 */
record Reported(
        Configuration configuration,
        CheckResult check,
        List<Finding> outside,
        List<DecisionMap> maps,
        SizeCharts times) {

    /** Starts the checks on another core, as they take longest for a large file; the result does the rest. */
    static Function<ProgressListener, Reported> begin(Configuration configuration, Contents contents) {
        Scope scope = contents.scope();
        boolean narrowed = !scope.equals(Scope.ALL) || configuration.layout().isKnown();
        ForkJoinTask<CheckResult> within = check(configuration, scope);
        ForkJoinTask<CheckResult> anywhere =
                narrowed ? check(configuration.withLayout(Layout.UNKNOWN), Scope.ALL) : within;
        return progress -> {
            List<DecisionMap> maps = new Mapper(configuration).maps(scope);
            SizeCharts times =
                    new SizeCharts(configuration, scope, contents.measurements(), contents.machine(), progress);
            List<Finding> outside = anywhere.join().findings().stream()
                    .filter(finding -> finding.severity() != NOTE)
                    .filter(finding -> within.join().findings().stream().noneMatch(known -> covers(known, finding)))
                    .toList();
            return new Reported(configuration, within.join(), outside, maps, times);
        };
    }

    String title() {
        return SelectionWords.title(configuration);
    }

    boolean hasErrors() {
        return findings().anyMatch(finding -> finding.severity() == ERROR);
    }

    Stream<Finding> findings() {
        return Stream.concat(check.findings().stream(), outside.stream());
    }

    private static ForkJoinTask<CheckResult> check(Configuration configuration, Scope scope) {
        return ForkJoinTask.adapt(() -> Checker.check(configuration, new CheckOptions(scope, Set.of())))
                .fork();
    }

    /** The wording may differ, as each check takes the smallest call of its own scope for an example. */
    private static boolean covers(Finding known, Finding other) {
        return known.code() == other.code()
                && known.severity() == other.severity()
                && known.place().file().equals(other.place().file())
                && (known.line() == other.line() || known.otherLines().contains(other.line()));
    }
}
