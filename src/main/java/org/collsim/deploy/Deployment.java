package org.collsim.deploy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.collsim.check.Severity.WARNING;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.files.AtomicFile.Producer;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.plan.CProgram;
import org.collsim.proof.Proof;
import org.collsim.rules.Block;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;

/**
 * The files that put a configuration in force, and the script that verifies them on the real library.
 *
 * @param check of the configuration; if it has an error, nothing may be written
 * @param parameters those that the modules set, with the rule files' installed paths
 * @param changes the calls that select differently than by default, in words
 */
public record Deployment(
        CheckResult check, Map<String, String> parameters, List<String> changes, Map<String, RuleText> files) {
    private static final String README = "README.md";
    private static final String SIGNATURE = "Written by collsim deploy";
    private static final List<String> RULE_FILES = List.of("tuned.rules", "tuned.json", "han.rules");

    /**
     * @param installDir where the files will be on every node
     * @param launch the launcher with which verify.sh runs by default; none for mpirun
     */
    public static Deployment of(
            Configuration configuration, Set<Assumption> assumed, Path installDir, List<String> launch) {
        Path home = installDir.toAbsolutePath().normalize();
        Map<String, RuleText> files = new LinkedHashMap<>();
        Map<String, String> all = new TreeMap<>();
        Parameters given = configuration.parameters();
        given.settings().stream()
                .filter(each -> each.isChosen() || each.source() == Setting.Source.IMPLIED)
                .forEach(each -> all.put(each.name(), given.text(each.name())));
        configuration.rules().ifPresent(file -> {
            String name = RULE_FILES.get(file.format() == RuleFile.Format.JSON ? 1 : 0);
            files.put(name, file.text());
            all.put(TunedParameters.RULES_FILENAME, home.resolve(name).toString());
        });
        configuration.hanRules().ifPresent(file -> {
            files.put(RULE_FILES.get(2), file.text());
            all.put(
                    HanParameters.RULES_FILENAME,
                    home.resolve(RULE_FILES.get(2)).toString());
        });
        Stream.concat(Stream.of(Map.entry("install_dir", home.toString())), all.entrySet().stream())
                .filter(each ->
                        !each.getKey().matches("\\w+") || each.getValue().matches("(?s).*[\\p{Cntrl}\\uffff].*"))
                .findFirst()
                .ifPresent(each -> {
                    throw new InputException("cannot deploy " + each.getKey()
                            + ": its name or value is not known, or a parameter file cannot hold it");
                });
        // The system's own settings belong in a complete parameter file, but a module need not repeat them.
        Map<String, String> own = new TreeMap<>(all);
        own.keySet()
                .removeIf(name -> !name.startsWith("coll")
                        && given.find(name).orElseThrow().source() == Setting.Source.SYSTEM_FILE);
        Scope scope = Scope.ALL.assuming(assumed);
        CheckResult check = Checker.check(configuration, new CheckOptions(scope, Set.of()));
        List<String> changes = Upgrade.changes(Diff.baseline(configuration), configuration, scope);
        Map<String, Object> values = new HashMap<>(Map.of(
                "signature",
                SIGNATURE,
                "release",
                configuration.release(),
                "line",
                configuration.release().line(),
                "home",
                Words.shellQuote(home.toString()),
                "changes",
                changes,
                "all",
                quoted(all),
                "own",
                quoted(own),
                "files",
                List.copyOf(files.keySet()),
                "build",
                CProgram.VERIFY.shellFunction(),
                "launch",
                Words.shellQuote(Words.shellWords(launch))));
        values.put(
                "assume",
                new TreeSet<>(assumed).stream().map(Assumption::toString).collect(joining(",")));
        values.put(
                "assumed",
                new TreeSet<>(assumed).stream().map(Assumption::meaning).toList());
        values.put(
                "warnings",
                check.findings(WARNING).stream()
                        .map(each -> Words.printable(each.message()))
                        .toList());
        values.put(
                "ranks",
                IntStream.concat(
                                IntStream.of(4),
                                configuration.rules().stream()
                                        .flatMap(file -> file.sections().stream())
                                        .flatMap(section -> section.blocks().stream())
                                        .mapToInt(Block::minRanks)
                                        .filter(ranks -> ranks > 1 && ranks <= 256)
                                        .distinct()
                                        .sorted()
                                        .limit(8))
                        .filter(ranks -> files.isEmpty()
                                || !check.passes(false)
                                || Proof.of(configuration).canTell(ranks))
                        .findFirst()
                        .orElse(4));
        for (String name :
                List.of("openmpi-mca-params.conf", "env.sh", "modulefile", "modulefile.lua", "verify.sh", README)) {
            files.put(name, RuleText.of(name, Templates.fill(Deployment.class, name + ".mustache", values)));
        }
        return new Deployment(check, own, changes, files);
    }

    private static List<Map<String, String>> quoted(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> Map.of(
                        "name",
                        each.getKey(),
                        "value",
                        each.getValue(),
                        "shell",
                        Words.shellQuote(each.getValue()),
                        "tcl",
                        each.getValue().replaceAll("[\\\\\"$\\[\\]{}]", "\\\\$0"),
                        "lua",
                        each.getValue().replaceAll("[\\\\\"]", "\\\\$0")))
                .toList();
    }

    /** Refuses a folder in which a deployment would replace files that are not those of an earlier one. */
    public static void requireFree(Path folder) throws IOException {
        Path readme = folder.resolve(README);
        if (Files.isRegularFile(folder)
                || (Stream.of(README, "env.sh", "modulefile", "modulefile.lua", "verify.sh", "openmpi-mca-params.conf")
                                .map(folder::resolve)
                                .anyMatch(Files::exists)
                        && !(Files.exists(readme)
                                && Files.readString(readme, StandardCharsets.ISO_8859_1)
                                        .contains(SIGNATURE)))) {
            throw new InputException(folder
                    + " is a file, or holds files of the same names that collsim did not write; choose another folder");
        }
    }

    /** Writes all files or none. What an earlier deployment had there, and differs, is kept as {@code NAME.N.bak}. */
    public void write(Path folder) throws IOException {
        if (!check.passes(false)) {
            throw new InputException("nothing is written, because of this error: "
                    + check.findings().getFirst());
        }
        requireFree(folder);
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw InputException.of(folder, e);
        }
        Map<Path, Producer<OutputStream>> changed = new LinkedHashMap<>();
        for (var file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            byte[] old = Files.exists(path) ? Files.readAllBytes(path) : null;
            if (!Arrays.equals(old, file.getValue().bytes())) {
                changed.put(path, out -> out.write(file.getValue().bytes()));
                Stream.iterate(1, number -> old != null, number -> number + 1)
                        .map(number -> Path.of(path + "." + number + ".bak"))
                        .filter(Files::notExists)
                        .findFirst()
                        .ifPresent(copy -> changed.put(copy, out -> out.write(requireNonNull(old))));
            }
        }
        AtomicFile.writeTogether(changed);
        folder.resolve("verify.sh").toFile().setExecutable(true, false);
    }
}
