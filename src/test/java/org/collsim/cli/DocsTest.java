package org.collsim.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.cli.command.Subcommand;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual. In a {@code console} block, each {@code $ collsim} line is followed by its standard output, where
 * three dots stand for any text, and line breaks do not count. Files that a page writes with {@code -o} go to a scratch folder.
 */
class DocsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^```java\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("\\]\\(([^)#:]*)(?:#([^)]*))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(
                                    Path.of("README.md"), Path.of("CHANGELOG.md"), Path.of("rules/builtin/README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void examplesPrintWhatThePageShowsAndLinksLeadSomewhere(Path page, @TempDir Path scratch) throws IOException {
        String text = Files.readString(page);
        assertThat(text).startsWith("# ");
        List<String> written = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            for (String example : block.group(1).replaceAll(" \\\\\n *", " ").split("(?m)^\\$ ", -1)) {
                if (!example.isEmpty()) {
                    run(example, written, scratch);
                }
            }
        }
        for (Matcher link = LINK.matcher(text); link.find(); ) {
            Path target = link.group(1).isEmpty()
                    ? page
                    : page.resolveSibling(link.group(1)).normalize();
            assertThat(target).exists();
            assertThat(target.getName(0).toString())
                    .as("what the archive holds")
                    .isIn("README.md", "CHANGELOG.md", "docs", "rules");
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target))
                        .filteredOn(line -> line.startsWith("#"))
                        .map(line -> line.replaceAll("[^\\w -]", "")
                                .strip()
                                .replace(' ', '-')
                                .toLowerCase(Locale.ROOT))
                        .as("the headings of %s", target)
                        .contains(link.group(2));
            }
        }
    }

    private static void run(String example, List<String> written, Path scratch) throws IOException {
        String[] commandAndOutput = example.split("\n", 2);
        String[] commandAndInput = commandAndOutput[0].split(" < ", 2);
        assertThat(commandAndInput[0]).matches("(\\./)?collsim .*");
        String[] args = Cli.split(commandAndInput[0].split(" ", 2)[1]);
        for (int i = 1; i < args.length; i++) {
            if (args[i - 1].equals("-o") || args[i - 1].equals("--timeline") || args[i - 1].equals("--export-goal")) {
                written.add(args[i]);
            }
            args[i] = written.contains(args[i]) ? scratch.resolve(args[i]).toString() : args[i];
        }
        String input = commandAndInput.length > 1 ? Files.readString(Path.of(commandAndInput[1].strip())) : "";

        Cli run = Cli.run(input, Map.of(), args);

        String expected = Stream.of(
                        StringUtils.normalizeSpace(commandAndOutput[1]).split(" ?\\.{3} ?", -1))
                .map(Pattern::quote)
                .collect(joining(".*"));
        String output = run.out().replace(scratch + "/", "");
        assertThat(run.status()).as("%s%n%s", commandAndOutput[0], run.err()).isNotEqualTo(Subcommand.UNUSABLE);
        assertThat(StringUtils.normalizeSpace(output).matches(expected))
                .as("%s%nprints%n%s", example, output)
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void javaExamplesAreCodeThatTestsRun(Path page) throws IOException {
        String run = Files.readString(Path.of("docs/examples/site-tests/src/test/java/SiteRulesTest.java"))
                + Files.readString(Path.of("docs/examples/site-tests/src/test/java/SiteSpeedTest.java"))
                + Files.readString(Path.of("src/test/java/org/collsim/cli/JavaExamplesTest.java"));

        for (Matcher block = JAVA_BLOCK.matcher(Files.readString(page)); block.find(); ) {
            assertThat(run).containsIgnoringWhitespaces(block.group(1));
        }
    }
}
