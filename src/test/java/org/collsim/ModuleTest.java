package org.collsim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs an example module, which can reach nothing but the exports. */
class ModuleTest {
    @TempDir
    Path folder;

    @Test
    void checksAndFixesTheRuleFileOfAJobScript() throws Exception {
        Path product = Path.of(Collsim.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assumeTrue(Files.exists(product.resolve("module-info.class")), "the classes were not built as a module");
        String modules = Stream.concat(
                        Stream.of(product.toString()),
                        Stream.of(System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"))
                                        .split(File.pathSeparator))
                                .filter(
                                        jar -> jar.matches(
                                                ".*/(jspecify|jackson-(core|jr-objects)|jmustache|fastcsv|hipparchus|java-diff|commons-(io|lang3|text))[^/]*jar")))
                .collect(Collectors.joining(File.pathSeparator));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-p",
                                modules,
                                "-d",
                                folder.resolve("classes").toString(),
                                "docs/examples/job-checker/module-info.java",
                                "docs/examples/job-checker/example/JobChecker.java"))
                .isZero();
        // The count says two rules, and there is one.
        Path rules = Files.writeString(folder.resolve("site.rules"), "1\n6\n2\n2\n2\n0 4 0 0\n8\n1\n0 3 0 0\n");
        Path script = Files.writeString(
                folder.resolve("job.sh"),
                "#!/bin/bash\nmpirun -np 8 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename "
                        + rules + " ./app\n");

        assertThat(run(modules, script)).contains("site.rules:5", "error", "Corrected");
        assertThat(run(modules, script)).isEqualTo("The launch passes.\n");
    }

    private String run(String modules, Path script) throws IOException {
        Process java = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-p",
                        modules + File.pathSeparator + folder.resolve("classes"),
                        "-m",
                        "example.checker/example.JobChecker",
                        script.toString())
                .redirectErrorStream(true)
                .start();
        return new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
