package org.collsim.cli.command;

import static org.collsim.mpi.Collective.BARRIER;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.proof.Proof;
import org.collsim.proof.Proof.ProofResult;
import org.collsim.report.ProofReport;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "prove",
        header = "Show on the real library whether rule files are in force.",
        description = {
            "With --np, writes a short job of OSU or IMB under pml_monitoring. With its results, says for",
            "each file and collective: in force, not in force, or cannot tell. Exits 0 if each file is seen",
            "in force, and nothing is 'not in force'."
        },
        footer = {
            "",
            "Examples:",
            "  collsim prove --ompi 5.0 --rules site.rules --np 16 --ppn 8 --programs ~/osu -o prove.sh",
            "  collsim prove --ompi 5.0 --rules site.rules proof/"
        })
final class ProveCommand implements Subcommand {
    @Parameters(paramLabel = "RESULTS", description = "The job's folder, or .prof files.")
    private List<Path> results = new ArrayList<>();

    @Option(
            names = {"--np", "-np"},
            paramLabel = "N",
            description = "The ranks of the job.")
    private @Nullable Integer ranks;

    @Mixin
    private BenchmarkOptions benchmark;

    @Option(names = "--results", paramLabel = "FOLDER", description = "Where the job writes (default: proof).")
    private String folder = "proof";

    @Option(
            names = "--collective",
            paramLabel = "NAME",
            description = "With --np and --bytes: the call of a run of your own.")
    private @Nullable String collective;

    @Option(names = "--bytes", paramLabel = "SIZE", description = "Its size, as OSU counts it.")
    private @Nullable String bytes;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        Configuration configuration = settings.configuration(console);
        Proof proof = Collsim.of(configuration).proof();
        if (results.isEmpty()) {
            return writeJob(console, proof, configuration);
        }

        List<ProofResult> all =
                collective == null ? proof.read(results) : List.of(proof.read(results, ownCall(collective)));
        output.report(console, new ProofReport(configuration.release(), all));
        return ProofResult.proves(all) ? FINE : FAILS;
    }

    private int writeJob(Console console, Proof proof, Configuration configuration) throws IOException {
        output.format("shell");
        int commSize = ranks == null ? 0 : ranks;
        if (commSize < 2 || collective != null || bytes != null) {
            throw new InputException("give either the ranks of a job to write, as in --np 16, or its results");
        }
        output.writeScript(console, proof.job(commSize, benchmark.suite, folder, benchmark.programs));
        console.err().println("The job is written. Next: run it where you can start MPI jobs.");
        if (!configuration.layout().isKnown()) {
            console.note("the job is meant for one node; to span nodes, add --ppn");
        }
        return FINE;
    }

    private Call ownCall(String name) {
        Collective made = Collective.parse(name);
        if (ranks == null || (bytes == null && made != BARRIER)) {
            throw new InputException("--collective needs --np and --bytes");
        }
        return Call.ofBytes(made, ranks, bytes == null ? 0 : Sizes.parse(bytes));
    }

    @Override
    public String formats() {
        return "For results: text (the default) or json. A job is always a shell script.";
    }
}
