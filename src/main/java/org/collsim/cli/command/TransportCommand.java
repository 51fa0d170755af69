package org.collsim.cli.command;

import java.io.IOException;
import java.util.List;
import org.collsim.batch.table.LayerBatches;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.report.layer.TransportReport;
import org.collsim.transport.Site;
import org.collsim.transport.Transports;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "transport",
        header = "Show which transport serves each peer, why the others lost, and the eager limits.",
        footer = {"", "Example:", "  collsim transport --ompi 4.1.6 --mca btl self,vader,tcp"})
final class TransportCommand implements Subcommand {

    @Mixin
    private ConfigurationOptions configurationOptions;

    @Option(
            names = "--built",
            paramLabel = "NAME",
            split = ",",
            description = "The btl components that ompi_info lists (default: the usual ones, and any that btl names).")
    private @Nullable List<String> built;

    @Option(
            names = "--devices",
            paramLabel = "NAME",
            split = ",",
            description = "Transports whose network is present, or none (default: any that btl names).")
    private @Nullable List<String> devices;

    @Option(
            names = "--batch",
            description =
                    "Read the columns version and btl from standard input; answer for two ranks on a node without devices.")
    private boolean batch;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        if (batch) {
            output.format("text");
            output.write(
                    console,
                    out -> LayerBatches.transports(
                            configurationOptions.sources(console),
                            release -> site(Site.reference(release)),
                            console.in(),
                            out));
            return FINE;
        }
        Transports transports = Transports.of(configurationOptions.parameters(console), site(Site.ASSUMED));
        output.report(console, new TransportReport(transports));
        return transports
                        .failure()
                        .filter(failure -> failure.stops(configurationOptions.layout()))
                        .isPresent()
                ? FAILS
                : FINE;
    }

    private Site site(Site unstated) {
        Site site = built == null ? unstated : unstated.withBuilt(names(built));
        return devices == null ? site : site.withDevices(names(devices));
    }

    private static List<String> names(List<String> option) {
        return option.stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty() && !name.equals("none"))
                .toList();
    }
}
