package org.collsim.report;

import org.collsim.io.text.Json;
import java.util.stream.Stream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.check.Finding;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;
import org.collsim.check.CheckResult;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import org.collsim.deploy.Deployment;
/** What a deployment changes and how to go on, or else the errors that stop it. */
public record DeployReport(Deployment deployment, Path folder) implements Report {
  private String verdict() {
    CheckResult check = deployment.check();
    return Words.printable(check.passes(false) ? "Wrote the files to install to " + folder + (check.findings(WARNING).stream().anyMatch(each -> each.witness().isPresent()) ? ", but some legal calls fail with them; if your programs make none of those, say so with --assume." : "; they are not yet verified on the real library.") : "Do not deploy: " + check.findings().get(0).message() + ".");
  }

  @Override
  public void text(Writer out) throws IOException {
    out.write(Prose.paragraph(verdict()) + "\n");
    for (Finding finding : deployment.check().findings(deployment.check().passes(false) ? WARNING : ERROR)) {
      out.write(Prose.item(finding.toString()));
    }
    out.write(!deployment.check().passes(false) ? "\nNothing was written. Next: run collsim check on the same files for the details.\n"
       : Prose.paragraph(deployment.changes().isEmpty() ? "No call selects differently than by default." : "They change some calls of " + Words.list(deployment.changes(), "and") + ".")
       + "\n" + Prose.paragraph("Next: install them as " + folder.resolve("README.md") + " says, and run verify.sh in an allocation."));
  }

  @Override
  public void json(Writer out) throws IOException {
    record DeployView(String verdict, boolean written, Set<String> files, Map<String, String> mca, List<String> changes, Stream<?> errors) {}
    boolean written = deployment.check().passes(false);
    Json.write(out, new DeployView(verdict(), written, written ? deployment.files().keySet() : Set.of(), deployment.parameters(), deployment.changes(), deployment.check().findings(ERROR).stream().map(Finding::toString)));
  }
}
