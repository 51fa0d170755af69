package org.collsim.proof;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.BARRIER;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.plan.CProgram;
import org.collsim.plan.Suite;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;

/** The bash script of a proof. */
record ProofJob(Configuration configuration, Suite suite, String results, String programs) {

    String text(List<Proof.Trial> trials) {
        Call first = trials.getFirst().call();

        Layout layout = first.layout();
        String mapping = layout.isByNode() ? "node" : "ppr:" + layout.ranksPerNode() + ":node";
        return Templates.fill(
                ProofJob.class,
                "proof.mustache",
                Map.of(
                        "release",
                        configuration.release(),
                        "results",
                        Words.shellQuote(results),
                        "programs",
                        Words.shellQuote(programs),
                        "placement",
                        "-np " + first.commSize() + (layout.isKnown() ? " --map-by " + mapping : ""),
                        "settings",
                        settings(),
                        "build",
                        CProgram.BENCHMARK.shellFunction(),
                        "imb",
                        suite == Suite.IMB,
                        "runs",
                        trials.stream().flatMap(this::runs).distinct().toList()));
    }

    private String settings() {
        Map<String, String> values = new LinkedHashMap<>();
        for (Setting setting : configuration.parameters().settings()) {
            // A dump also holds what the launcher set for that one job.
            if (setting.source() != Setting.Source.DEFAULT && setting.source() != Setting.Source.DUMP) {
                values.put(setting.name(), configuration.parameters().text(setting.name()));
            }
        }
        configuration.rules().ifPresent(file -> values.put(TunedParameters.RULES_FILENAME, absolute(file.text())));
        configuration.hanRules().ifPresent(file -> values.put(HanParameters.RULES_FILENAME, absolute(file.text())));
        return values.entrySet().stream()
                .map(each -> Words.shellQuote(Parameters.ENVIRONMENT_PREFIX + each.getKey() + "=" + each.getValue()))
                .collect(joining(" "));
    }

    private static String absolute(RuleText text) {
        return Path.of(text.name()).toAbsolutePath().toString();
    }

    /** The run with every file, and then its control. */
    private Stream<String> runs(Proof.Trial trial) {
        Call call = trial.call();
        long iterations = Traffic.iterations(call.commSize());
        String command;
        if (suite == Suite.IMB) {
            long each = call.collective().isReduceScatter() ? trial.bytes() / call.commSize() : trial.bytes();
            command = "IMB-MPI1 -npmin %s -msglen \"$(sizes %s)\" -iter %s -iter_policy off -time 3600 -mem 1024 %s"
                    .formatted(call.commSize(), each, iterations, call.name());
        } else {
            command = suite == Suite.BUILTIN
                    ? "''"
                    : "osu_" + call.name() + " -i " + iterations + " -x 0"
                            + (call.collective() == BARRIER
                                    ? ""
                                    : " -m " + trial.bytes() + ":" + trial.bytes() + " -M " + Integer.MAX_VALUE);
        }
        command = "'%s %s %s' %s".formatted(call.name(), trial.bytes(), iterations, command);
        String stem = MonitoredRun.stem(call, trial.bytes());
        return Stream.of(
                stem + " '' " + command,
                stem + trial.file().controlSuffix() + " " + trial.file().parameter() + " " + command);
    }
}
