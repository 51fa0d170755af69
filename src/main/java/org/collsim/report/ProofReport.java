package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Json;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.proof.Proof.ProofResult;
import org.collsim.release.Release;

/** What a real run showed of the rule files. */
public final class ProofReport {
    private record ProofView(String release, Stream<TestimonyView> collectives) {}

    private record TestimonyView(
            Collective collective,
            int commSize,
            Optional<Long> bytes,
            ProofResult.Standing standing,
            String reason,
            String file) {}

    private ProofReport() {}

    public static void write(Writer out, Release release, List<ProofResult> all, boolean json) throws IOException {
        Stream<TestimonyView> views = all.stream()
                .map(each -> new TestimonyView(
                        each.collective(),
                        each.commSize(),
                        each.bytes().stream().boxed().findFirst(),
                        each.standing(),
                        each.reason(),
                        each.file()));
        if (json) {
            Json.write(out, new ProofView(release.toString(), views));
            return;
        }
        TextTable table = new TextTable("file", "collective", "ranks", "size", "rules", "why");
        views.forEach(view -> table.add(
                view.file,
                view.collective,
                view.commSize,
                view.bytes.map(Sizes::format).orElse("-"),
                view.standing,
                view.reason));
        out.write(table.toString());
    }
}
