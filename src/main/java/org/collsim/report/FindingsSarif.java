package org.collsim.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Severity;
import org.collsim.io.Json;
import org.collsim.io.Words;

/** Findings as SARIF 2.1.0, which code-review services show beside the source. */
public final class FindingsSarif {
    /** Services refuse a result with very many locations. */
    private static final int MAX_RELATED = 100;

    private record SarifLog(String $schema, String version, List<SarifRun> runs) {}

    private record SarifRun(Map<String, SarifDriver> tool, Stream<SarifResult> results) {}

    private record SarifDriver(String name, Stream<SarifRule> rules) {}

    private record SarifRule(Code id, SarifText shortDescription, SarifText fullDescription) {}

    private record SarifResult(
            Code ruleId, int ruleIndex, Severity level, SarifText message, Optional<?> placeFields) {}

    private record SarifPlaces(List<?> locations, Stream<?> relatedLocations) {}

    private record SarifLocation(Map<String, String> artifactLocation, SarifRegion region) {}

    private record SarifRegion(int startLine, int startColumn) {}

    private record SarifText(String text) {}

    private FindingsSarif() {}

    public static void write(Writer out, CheckRun run) throws IOException {
        Stream<SarifRule> rules = Stream.of(Code.values())
                .map(code -> new SarifRule(code, new SarifText(code.summary()), new SarifText(code.details())));
        Stream<SarifResult> results = run.entries().stream().map(FindingsSarif::result);
        List<SarifRun> runs = List.of(new SarifRun(Map.of("driver", new SarifDriver("collsim", rules)), results));
        Json.writeCamelCase(out, new SarifLog("https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", runs), true);
    }

    private static SarifResult result(CheckRun.SharedFinding entry) {
        Finding finding = entry.finding();
        String message =
                finding.message() + " (Open MPI " + Words.list(entry.releases(), "and") + "). Help: " + finding.remedy()
                        + entry.replay().map(command -> ". Replay: " + command).orElse("");
        // In a SARIF message, brackets would make a link of users' text.
        SarifText text = new SarifText(message.replace("[", "\\[").replace("]", "\\]"));
        Optional<SarifPlaces> places = Json.when(finding.line() > 0, finding.place())
                .map(place -> new SarifPlaces(
                        List.of(location(place.file(), finding.line(), place.column())),
                        finding.otherLines().stream().limit(MAX_RELATED).map(line -> location(place.file(), line, 1))));
        return new SarifResult(finding.code(), finding.code().ordinal(), finding.severity(), text, places);
    }

    private static Map<String, SarifLocation> location(String file, int line, int column) {
        String scheme = file.startsWith("/") ? "file" : null;
        try {
            URI uri = new URI(scheme, null, scheme == null && file.contains(":") ? "./" + file : file, null);
            SarifRegion region = new SarifRegion(line, column);
            return Map.of("physicalLocation", new SarifLocation(Map.of("uri", uri.toASCIIString()), region));
        } catch (URISyntaxException e) {
            throw new UncheckedIOException(new IOException(e));
        }
    }
}
