package org.collsim.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.collsim.autotune.AutotuneResult;
import org.collsim.io.text.Words;

/** Whether to use a tuning, why, and how. */
public record AutotuneReport(AutotuneResult result, Path folder) implements Report {
    @Override
    public String verdict() {
        return result.verdict();
    }

    @Override
    public void details(TextPage out) {
        result.evidence().forEach(out::item);
        if (result.adopted()) {
            out.item("The tuning assumes "
                    + (result.assumed().isEmpty() ? "nothing" : Words.list(new TreeSet<>(result.assumed()), "and"))
                    + "; " + folder.resolve("README.md") + " says what that means.");
        }
        out.section(
                result.adopted()
                        ? "Next: run " + folder.resolve("verify.sh") + " in this allocation. Then put 'source "
                                + Words.shellQuote(folder.toAbsolutePath()
                                        .resolve("env.sh")
                                        .toString())
                                + "' before the launch, and remove any --mca coll option from it."
                        : "Next: nothing. The files in " + folder + " set no parameter.");
    }

    @Override
    public Record view() {
        record AutotuneView(
                boolean adopted, Set<?> assumed, Optional<?> gain, List<String> evidence, Map<String, String> mca) {}
        return new AutotuneView(
                result.adopted(),
                new TreeSet<>(result.assumed()),
                result.gain(),
                result.evidence(),
                result.deployment().parameters());
    }
}
