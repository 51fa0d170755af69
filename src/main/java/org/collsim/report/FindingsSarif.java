package org.collsim.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Place;
import org.collsim.check.Severity;
import org.collsim.io.text.Json;
import org.collsim.mca.Setting;
import org.collsim.report.CheckRun.SharedFinding;

/** Findings as SARIF 2.1.0, which code-review services show beside the source. */
public final class FindingsSarif {
    /** Services refuse a result with very many locations. */
    private static final int MAX_RELATED = 100;

    private record SarifLog(String $schema, String version, List<SarifRun> runs) {}

    private record SarifRun(Map<String, SarifDriver> tool, Stream<SarifResult> results) {}

    private record SarifDriver(String name, Stream<SarifRule> rules) {}

    private record SarifRule(Code id, SarifText shortDescription, SarifText fullDescription, SarifText help) {}

    private record SarifResult(
            Code ruleId,
            int ruleIndex,
            Severity level,
            SarifText message,
            List<?> locations,
            Stream<?> relatedLocations) {}

    private record SarifLocation(Map<String, String> artifactLocation, SarifRegion region) {}

    private record SarifRegion(int startLine, int startColumn, int endLine, int endColumn) {}

    private record SarifText(String text) {}

    private FindingsSarif() {}

    public static void write(Writer out, CheckRun run) throws IOException {
        Stream<SarifRule> rules = Stream.of(Code.values())
                .map(code -> new SarifRule(
                        code,
                        new SarifText(code.summary()),
                        new SarifText(code.details()),
                        new SarifText(code.summary() + " " + code.details())));
        Stream<SarifResult> results = run.entries().stream().map(entry -> result(entry, run));
        List<SarifRun> runs = List.of(new SarifRun(Map.of("driver", new SarifDriver("collsim", rules)), results));
        Json.writeCamelCase(out, new SarifLog("https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", runs), true);
    }

    private static SarifResult result(SharedFinding entry, CheckRun run) {
        Finding finding = entry.finding();
        Place place = finding.place();
        String message = (finding.line() > 0 ? "" : place.file() + ": " + place.source() + ": ") + finding.message()
                + " (Open MPI " + CheckRun.inWords(entry.releases()) + "). Help: " + finding.remedy()
                + entry.replay().map(command -> ". Replay: " + command).orElse("");
        // In a SARIF message, brackets would make a link of users' text.
        SarifText text = new SarifText(message.replace("[", "\\[").replace("]", "\\]"));
        int endColumn = place.column() + place.source().stripTrailing().length() - place.caret();
        Object location = finding.line() > 0
                ? location(place.file(), finding.line(), place.column(), endColumn)
                : location(anchor(run), 1, 1, 0);
        Stream<?> related =
                finding.otherLines().stream().limit(MAX_RELATED).map(line -> location(place.file(), line, 1, 0));
        return new SarifResult(
                finding.code(), finding.code().ordinal(), finding.severity(), text, List.of(location), related);
    }

    /** GitHub refuses a result with no location, so one about an option goes to the first file that was checked. */
    private static String anchor(CheckRun run) {
        return run.results().stream()
                .map(CheckResult::configuration)
                .flatMap(checked -> Stream.concat(
                        GivenFile.of(checked).stream().map(GivenFile::file),
                        checked.parameters().settings().stream().map(Setting::file)))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("command-line");
    }

    private static Map<String, SarifLocation> location(String name, int line, int column, int endColumn) {
        // A service matches a path to its repository only if it is relative.
        String here = Path.of("").toAbsolutePath() + "/";
        String file = name.startsWith(here) ? name.substring(here.length()) : name;
        String scheme = file.startsWith("/") ? "file" : null;
        try {
            URI uri = new URI(scheme, null, scheme == null && file.contains(":") ? "./" + file : file, null);
            SarifRegion region = new SarifRegion(line, column, line, Math.max(column + 1, endColumn));
            return Map.of("physicalLocation", new SarifLocation(Map.of("uri", uri.toASCIIString()), region));
        } catch (URISyntaxException e) {
            throw new UncheckedIOException(new IOException(e));
        }
    }
}
