package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Assumption;
import org.collsim.profile.Profile;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.tune.TuneOptions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NbcRouterTest {
    @TempDir
    Path folder;

    /** The default takes 10 us at both sizes, and the program spends nine tenths of its time in the small one. */
    @ParameterizedTest
    @CsvSource({"5, 20, 2", "10, 10, ", "12, 1, "})
    void aParameterIsSetOnlyIfTheProgramAsAWholeGains(double smallMicros, double largeMicros, String expected)
            throws IOException {
        Configuration site = Configuration.of("4.1.6");
        StringBuilder csv = new StringBuilder("collective,algorithm,ranks,bytes,run,max_us\n");
        for (int run = 0; run < 2; run++) {
            csv.append(
                    "ibcast,0,8,64,%1$s,10\nibcast,0,8,4096,%1$s,10\nibcast,2,8,64,%1$s,%2$s\nibcast,2,8,4096,%1$s,%3$s\n"
                            .formatted(run, smallMicros, largeMicros));
        }
        Profile profile = Profile.read(Files.writeString(
                folder.resolve("calls"),
                "collective\tcomm_size\tcount\ttype_size\tcalls\nibcast\t8\t64\t1\t90\nibcast\t8\t4096\t1\t10\n"));
        Measurements timings = Measurements.read(
                List.of(Files.writeString(folder.resolve("t.csv"), csv)), ReadOptions.of(site.release()));
        assertThat(new NbcRouter(
                                site,
                                timings,
                                TuneOptions.SAFE.withScope(Scope.ALL
                                        .assuming(Set.of(Assumption.values()))
                                        .withProfile(profile)))
                        .parameters()
                        .get("coll_libnbc_ibcast_algorithm"))
                .isEqualTo(expected);
    }
}
