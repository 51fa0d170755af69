package org.collsim;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "io..",
            "mpi..",
            "datatype..",
            "release..",
            "catalogue..",
            "mca..",
            "rules..",
            "select..",
            "site..",
            "profile..",
            "algorithm..",
            "transport..",
            "sim..",
            "check..",
            "tune..",
            "proof..",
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
