package org.collsim;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "io..",
            "datatype..",
            "release..",
            "mpi..",
            "catalogue..",
            "mca..",
            "rules..",
            "select..",
            "algorithm..",
            "transport..",
            "sim..",
            "site..",
            "profile..",
            "timings..",
            "check..",
            "calibrate..",
            "score..",
            "estimate..",
            "tune..",
            "plan..",
            "proof..",
            "deploy..",
            "autotune..",
            "report..",
            "batch..",
            "",
            "testkit..",
            "cli..");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Collsim.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void dependenciesPointOneWay() {
        String[] packages = LAYERS.stream()
                .map(layer -> layer.isEmpty() ? "org.collsim" : "org.collsim." + layer)
                .toArray(String[]::new);
        for (int i = 0; i < packages.length - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages[i])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            List.of(packages).subList(i + 1, packages.length).toArray(String[]::new))
                    .check(PRODUCT);
        }
        noClasses().should().resideOutsideOfPackages(packages).check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("org.collsim.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void aNameMeansOneType() {
        Map<String, List<String>> byName = PRODUCT.stream()
                .filter(type -> type.getSimpleName().matches("\\w+"))
                .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));
        byName.values().removeIf(types -> types.size() == 1);
        // Released types return these two pairs.
        assertThat(byName).containsOnlyKeys("Cause", "Source");
    }

    @Test
    void theLibraryNeitherPrintsNorExitsNorNeedsTheCommandLinesLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.collsim.cli..")
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("picocli..", "me.tongfei..")
                .check(PRODUCT);
    }
}
