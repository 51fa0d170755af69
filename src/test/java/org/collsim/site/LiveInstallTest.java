package org.collsim.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.source.ParameterFile;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveInstallTest {
    @Test
    void everyCollectiveParameterOfTheInstallIsKnownAndItsDefaultAccepted(@TempDir Path home) {
        ParameterFile shown = Install.at(Path.of(System.getenv("COLLSIM_OMPI_PREFIX")))
                .files(home.toString())
                .get(0);
        List<Setting> asIfSet = shown.settings().stream()
                .filter(setting ->
                        setting.name().startsWith("coll_") && !setting.name().endsWith("_version"))
                .map(setting -> Setting.of(setting.name(), setting.value(), Setting.Source.USER_FILE))
                .toList();
        Release release = Release.of(shown.version().orElseThrow());

        assertThat(asIfSet).hasSizeGreaterThan(100);
        assertThat(ParameterProblem.findAll(Parameters.of(release, asIfSet))).isEmpty();
        assertThat(Parameters.of(release, shown.settings()).built("coll").orElseThrow())
                .contains("tuned", "basic");
    }
}
