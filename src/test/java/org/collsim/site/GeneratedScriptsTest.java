package org.collsim.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts that are drawn from bash's everyday syntax in real bash, with a stand-in for mpirun, and reads them too. */
class GeneratedScriptsTest {
    private static final String PARAMETER = "coll_tuned_barrier_algorithm";
    private static final String VARIABLE = "OMPI_MCA_" + PARAMETER;
    private static final Pattern HOLE = Pattern.compile("@([ANVWCSL])");
    private static final Map<String, String> FILES = Map.of(
            "mpirun",
            "#!/bin/bash\nwhile [[ $1 == -* ]]; do case $1 in --mca) export \"OMPI_MCA_$2=$3\"; shift;; -x) export \"$2\";; esac; shift 2; done\nexec \"$@\"\n",
            "wrap.sh",
            "#!/bin/bash\nexport " + VARIABLE + "=${a:-6}\nexec \"$@\"\n",
            "child.sh",
            "#!/bin/bash\n[ -z \"$1\" ] || export " + VARIABLE + "=$1\nmpirun -np 4 ./app\n",
            "settings.sh",
            "export " + VARIABLE + "=5\n",
            "other.sh",
            "a=4\n",
            "mpi.env",
            VARIABLE + "=3\n",
            "number",
            "3\n");

    private final Map<String, List<String>> pieces = new HashMap<>();
    private final Random random = new Random(Long.getLong("collsim.scripts.seed", 1));

    @Test
    void noSilentDifferenceAndNoFalseError(@TempDir Path folder) throws IOException, InterruptedException {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")));
        readPieces();
        int scripts = Integer.getInteger("collsim.scripts", 400);
        int answered = 0;
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < scripts; i++) {
            String script = "#!/bin/bash\na=1 b=2 csv=1,5 list=(3 4); declare -A map=([k]=2); f() { :; }\n"
                    + fill("@S\n".repeat(1 + random.nextInt(5)) + "@L\n", 0);
            Path job = prepare(folder, script);
            List<Launch> launches = Launches.read(
                    Optional.empty(), List.of(job), List.of(), Map.of(), List.of(), "/nonexistent", List.of());
            Set<String> real = run(job);
            boolean open = launches.stream().anyMatch(GeneratedScriptsTest::cannotTell);
            answered += open ? 0 : 1;
            Set<String> possible =
                    launches.stream().map(GeneratedScriptsTest::value).collect(Collectors.toSet());
            // A script that ends early, by its own guard or an error, makes fewer launches than were checked.
            boolean complete = Files.exists(folder.resolve("end")) && !script.contains("exit") && !real.isEmpty();
            Set<String> certain = launches.stream()
                    .filter(launch -> complete && launch.branches().isEmpty())
                    .map(GeneratedScriptsTest::value)
                    .filter(value -> !value.isEmpty())
                    .collect(Collectors.toSet());
            if ((!open && !possible.containsAll(real)) || !real.containsAll(certain)) {
                wrong.add(script + "bash: " + real + ", possible: " + possible + ", certain: " + certain + "\n\n");
            }
        }
        System.out.println(answered + " of " + scripts + " scripts were answered without cannot-tell");
        assertThat(wrong).isEmpty();
        assertThat(answered).isGreaterThan(scripts / 2);
    }

    private static boolean cannotTell(Launch launch) {
        return launch.caveats(Configuration.of("4.1")).stream()
                .anyMatch(caveat -> caveat.message().startsWith("cannot tell"));
    }

    private static String value(Launch launch) {
        return launch.sources().parameters(Release.of("4.1")).text(PARAMETER);
    }

    private void readPieces() throws IOException {
        List<String> kind = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("src/test/resources/site/script-pieces.txt"))) {
            if (line.matches("\\[[a-z]+]")) {
                kind = pieces.computeIfAbsent(line.substring(1, 2).toUpperCase(Locale.ROOT), key -> new ArrayList<>());
            } else {
                kind.add(line);
            }
        }
    }

    private String fill(String text, int depth) {
        return HOLE.matcher(text)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group(1)) {
                            case "A" -> VARIABLE;
                            case "N" -> "" + (1 + random.nextInt(6));
                            case "V" -> random.nextBoolean() ? "a" : "b";
                            default -> {
                                List<String> all = pieces.get(hole.group(1));
                                yield fill(all.get(random.nextInt(depth > 2 ? 3 : all.size())), depth + 1);
                            }
                        }));
    }

    private static Path prepare(Path folder, String script) throws IOException {
        for (Map.Entry<String, String> file : FILES.entrySet()) {
            assertThat(Files.writeString(folder.resolve(file.getKey()), file.getValue())
                            .toFile()
                            .setExecutable(true))
                    .isTrue();
        }
        Stream.of("app", "end").forEach(name -> folder.resolve(name).toFile().delete());
        Files.writeString(folder.resolve("seen"), "");
        return Files.writeString(folder.resolve("job.sh"), script + ": > end\n");
    }

    /** The values that the program got. It is made only now, since a user's program is not a script to be read. */
    private static Set<String> run(Path job) throws IOException, InterruptedException {
        Path seen = job.resolveSibling("seen");
        assertThat(Files.writeString(
                                job.resolveSibling("app"), "#!/bin/sh\necho \"$" + VARIABLE + "\" >> " + seen + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        ProcessBuilder bash = new ProcessBuilder("timeout", "5", "bash", "job.sh")
                .directory(job.getParent().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        bash.environment().clear();
        bash.environment().put("FUNCNEST", "4");
        bash.environment().put("PATH", job.getParent() + ":/usr/bin:/bin");
        bash.start().waitFor();
        return new HashSet<>(Files.readAllLines(seen));
    }
}
