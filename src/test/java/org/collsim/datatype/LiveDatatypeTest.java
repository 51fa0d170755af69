package org.collsim.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.collsim.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveDatatypeTest {
    private static final int TYPES = 5000;

    @Test
    void randomTypesHaveTheRealBoundsAndBytes(@TempDir Path scratch) throws Exception {
        RandomTypes types = new RandomTypes(Long.getLong("collsim.seed", 1));
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i < TYPES; i++) {
            rows.append(types.next(1 + i % 4)).append('\t').append(1 + i % 7).append('\n');
        }
        RealInstall install = new RealInstall(scratch);
        RealInstall.Run real =
                install.run(rows.toString(), "env", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self", install.buildPacker());
        List<String> expected = real.out().lines().toList();
        List<String> ours = Cli.runWithInput("type\tcount\n" + rows, "datatype --batch")
                .out()
                .lines()
                .skip(1)
                .toList();

        assertThat(expected).as(real.err()).hasSize(TYPES);
        for (int i = 0; i < TYPES; i++) {
            assertThat(ours.get(i)).isEqualTo(expected.get(i));
        }
    }
}
