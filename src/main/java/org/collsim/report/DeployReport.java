package org.collsim.report;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.check.map.Scope;
import org.collsim.deploy.Deployment;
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
    public void details(TextPage out) {
        boolean written = deployment.check().passes(false);
        deployment.check().findings(written ? WARNING : ERROR).forEach(finding -> out.item(finding.toString()));
        if (!written) {
            out.section("Nothing was written. Next: run collsim check on the same files for the details.");
            return;
        }
        out.paragraph(
                deployment.changes().isEmpty()
                        ? "No call selects differently than by default."
                        : "They change some calls of " + Words.list(deployment.changes(), "and") + ".");
        out.section(
                "Next: install them as " + folder.resolve("README.md") + " says, and run verify.sh in an allocation.");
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
