package org.collsim.check;

import java.util.ArrayList;
import java.util.List;
import org.collsim.select.Configuration;

/** Finds every place where a configuration fails, for all ranks and sizes, from its thresholds and not by sampling. */
public final class Checker {
    private Checker() {}

    public static CheckResult check(Configuration configuration) {
        return check(configuration, CheckOptions.EVERYTHING);
    }

    public static CheckResult check(Configuration configuration, CheckOptions options) {
        Subject subject = new Subject(configuration, options);
        ReadingCheck.run(subject);
        StartupCheck.run(subject);
        GateCheck.run(subject);
        HanFileCheck.run(subject);
        ComponentCheck.run(subject);
        ParameterCheck.run(subject);
        List<FaultCase> knownFaults = new ArrayList<>();
        for (Subject.View view : subject.views) {
            FailingCallCheck.run(subject, view);
            UnusualCallCheck.run(subject, view);
            knownFaults.addAll(KnownFaultCheck.run(subject, view));
        }
        subject.meant().ifPresent(file -> {
            for (ConsultedSection section : SectionCheck.run(subject, file)) {
                for (ConsultedSection.Served block : BlockCheck.run(subject, section)) {
                    ThresholdCheck.run(subject, block);
                    ColumnCheck.run(subject, block);
                    FallbackCheck.run(subject, block);
                    CommentCheck.run(subject, block);
                }
            }
        });
        return subject.findings.result(knownFaults);
    }
}
