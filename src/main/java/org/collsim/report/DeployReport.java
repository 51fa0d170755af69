package org.collsim.report;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.check.map.Scope;
import org.collsim.deploy.Deployment;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;

/** What a deployment changes and how to go on, or else the errors that stop it. */
public record DeployReport(Deployment deployment, Path folder) implements Report {

    @Override
    public String verdict() {
        CheckResult check = deployment.check();
        return !check.passes(false)
                ? Verdicts.of(List.of(check), Scope.ALL)
                : check.findings(WARNING).stream()
                                .anyMatch(each -> each.witness().isPresent())
                        ? "The files are written, but some legal calls fail with them; if your programs make none, say so with --assume."
                        : "The files are ready to install, but not yet verified on the real library.";
    }

    @Override
    public void details(Writer out) throws IOException {

        for (Finding finding : deployment.check().findings(deployment.check().passes(false) ? WARNING : ERROR)) {
            out.write(Prose.item(finding.toString()));
        }
        out.write(
                !deployment.check().passes(false)
                        ? "\nNothing was written. Next: run collsim check on the same files for the details.\n"
                        : Prose.paragraph(
                                        deployment.changes().isEmpty()
                                                ? "No call selects differently than by default."
                                                : "They change some calls of " + Words.list(deployment.changes(), "and")
                                                        + ".")
                                + "\n"
                                + Prose.paragraph("Next: install them as " + folder.resolve("README.md")
                                        + " says, and run verify.sh in an allocation."));
    }

    @Override
    public Record view() {
        record DeployView(
                boolean written, Set<String> files, Map<String, String> mca, List<String> changes, Stream<?> errors) {}
        boolean written = deployment.check().passes(false);
        return new DeployView(
                written,
                written ? deployment.files().keySet() : Set.of(),
                deployment.parameters(),
                deployment.changes(),
                deployment.check().findings(ERROR).stream().map(Finding::toString));
    }
}
