package org.collsim.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.proof.Proof.ProofResult;
import org.collsim.release.Release;

/** What a real run showed of the rule files. */
public record ProofReport(Release release, List<ProofResult> results) implements Report {
    @Override
    public String verdict() {
        return ProofResult.proves(results)
                ? "The rules are in force: the real library sent the messages that they ask for."
                : results.stream().anyMatch(each -> each.standing() == ProofResult.Standing.NOT_IN_FORCE)
                        ? "The rules are not in force: the real library sent other messages than they ask for."
                        : "Cannot tell from this run whether the rules are in force.";
    }

    @Override
    public void details(TextPage out) {
        TextTable table = new TextTable("read by", "collective", "ranks", "size", "rules", "why");
        for (ProofResult each : results) {
            table.add(
                    each.file(),
                    each.collective(),
                    each.commSize(),
                    each.bytes().isPresent() ? Sizes.format(each.bytes().getAsLong()) : "-",
                    each.standing(),
                    each.reason());
        }
        table.writeTo(out);
        out.write(
                ProofResult.proves(results)
                        ? ""
                        : "\nNext: put 'collsim check -- mpirun ...' before the launch, to see which settings reach the job.\n");
    }

    @Override
    public Record view() {
        record ProofView(String release, Stream<?> collectives) {}
        record ResultView(
                Collective collective,
                int commSize,
                Optional<Long> bytes,
                ProofResult.Standing standing,
                String reason,
                String file) {}
        return new ProofView(
                release.toString(),
                results.stream()
                        .map(each -> new ResultView(
                                each.collective(),
                                each.commSize(),
                                each.bytes().stream().boxed().findFirst(),
                                each.standing(),
                                each.reason(),
                                each.file())));
    }
}
