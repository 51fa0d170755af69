package org.collsim.cli.command;

import java.io.IOException;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.CallOptions;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.mpi.Call;
import org.collsim.report.call.ExplanationJson;
import org.collsim.report.call.ExplanationText;
import org.collsim.select.Explanation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        header = "Say which algorithm one call gets, why, and how it ends.",
        description = "Exits with 1 if the call can abort, hang, crash or give a wrong result.",
        footer = {
            "",
            "Example:",
            "  collsim explain --ompi 4.1 --rules site.rules --collective allreduce --np 48 --bytes 64KiB"
        })
final class ExplainCommand implements Subcommand {
    @Mixin
    private CallOptions call;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        Call asked = call.call();
        Explanation explanation = Collsim.of(
                        configuration.configuration(configuration.parameters(console), configuration.rules()))
                .explain(asked);
        output.write(console, out -> {
            if (json) {
                ExplanationJson.write(out, explanation);
            } else {
                out.write(ExplanationText.of(explanation));
            }
        });
        return explanation.mayFail() ? FAILS : FINE;
    }
}
