package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import org.collsim.batch.table.LayerBatches;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.mca.Parameters;
import org.collsim.report.layer.ProviderReport;
import org.collsim.transport.provider.Answer;
import org.collsim.transport.provider.Hints;
import org.collsim.transport.provider.Hints.MtlOfi;
import org.collsim.transport.provider.Listing;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "provider",
        header = "Show which libfabric providers meet some hints, and which hint rejects each of the rest.",
        footer = {
            "",
            "Example:",
            "  fi_info -v > listing.txt",
            "  collsim provider --listing listing.txt --ep-type FI_EP_RDM --caps 'FI_TAGGED|FI_RMA'"
        })
final class ProviderCommand implements Subcommand {

    @Option(names = "--listing", required = true, paramLabel = "FILE", description = "The saved output of fi_info -v.")
    private Path listingFile;

    @Option(
            names = {"-p", "--provider"},
            paramLabel = "NAME",
            description = "Such as tcp, 'verbs;ofi_rxm' or '^sockets'.")
    private @Nullable String provider;

    @Option(
            names = {"-t", "--ep-type"},
            paramLabel = "TYPE",
            description = "The endpoint type, such as FI_EP_RDM.")
    private @Nullable String endpointType;

    @Option(
            names = {"-c", "--caps"},
            paramLabel = "FLAGS",
            description = "Capabilities needed, such as 'FI_MSG|FI_RMA'.")
    private @Nullable String caps;

    @Option(
            names = {"-m", "--mode"},
            paramLabel = "FLAGS",
            description = "Modes accepted, or none (default: all).")
    private @Nullable String mode;

    @Option(
            names = "--mr-mode",
            paramLabel = "FLAGS",
            description = "Memory registration modes accepted (default: all).")
    private @Nullable String mrMode;

    @Option(
            names = "--mtl-ofi",
            description = "Start from the hints of Open MPI's mtl/ofi; --ompi, --mca and --params imply it.")
    private boolean mtlOfi;

    @Option(
            names = "--batch",
            description = "Read the columns provider, ep_type and caps from standard input; add the answer.")
    private boolean batch;

    @Mixin
    private ConfigurationOptions configurationOptions;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        Hints hints = Hints.NONE;
        String preset = null;
        if (mtlOfi || configurationOptions.hasParameters() || configurationOptions.namesRelease()) {
            Parameters parameters = configurationOptions.parameters(console);
            hints = MtlOfi.hints(parameters);
            preset = "mtl/ofi in Open MPI " + parameters.release();
        }
        hints = mode == null ? hints : hints.withMode(mode);
        hints = mrMode == null ? hints : hints.withMrMode(mrMode);
        Hints asked = hints.refined(provider, endpointType, caps);
        Listing listing = Listing.read(listingFile);
        if (batch) {
            output.format("text");
            output.write(console, out -> LayerBatches.providers(listing, asked, console.in(), out));
            return FINE;
        }
        Answer answer = listing.query(asked);
        output.report(console, new ProviderReport(answer, preset));
        return answer.pairs().isEmpty() ? FAILS : FINE;
    }
}
