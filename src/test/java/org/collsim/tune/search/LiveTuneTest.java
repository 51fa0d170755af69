package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.collsim.cli.Cli;
import org.collsim.datatype.RealInstall;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveTuneTest {
    @TempDir
    Path folder;

    @Test
    void openMpiLoadsATunedFileAndSelectsAsStated() throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        String version = version(install);
        Configuration untuned = Configuration.of(version);
        TuneOptions all = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));
        Path rules = Files.writeString(
                folder.resolve("rules"),
                Tuner.tune(untuned, MadeUp.rotating(untuned, 1), all).text());
        StringBuilder calls = new StringBuilder("collective\tcomm_size\tcount\ttype_size\tcommutative\n");
        for (Collective collective : Collective.values()) {
            for (int ranks : new int[] {2, 3, 4, 7, 12, 23, 24}) {
                for (int count : new int[] {1, 63, 64, 100_000}) {
                    calls.append(collective + "\t" + ranks + "\t" + count + "\t4\t1\n");
                }
            }
        }
        RealInstall.Run probed = install.decide(calls.toString(), rules);
        assertThat(probed.out())
                .as(probed.err())
                .isEqualTo(Cli.runWithInput(calls.toString(), "decide --ompi " + version + " --rules " + rules)
                        .out())
                .isNotEqualTo(Cli.runWithInput(calls.toString(), "decide --ompi " + version)
                        .out());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void everyKindOfCallRunsUnderADefaultFile(int turn) throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        Configuration untuned = Configuration.of(version(install));
        Tuning tuning = Tuner.tune(untuned, MadeUp.rotating(untuned, turn), TuneOptions.SAFE);
        assertThat(tuning.rules()).isGreaterThan(20);
        for (int ranks : new int[] {2, 4, 7}) {
            List<Call> calls = new ArrayList<>();
            for (Collective collective : Collective.values()) {
                for (CallKind kind : CallKind.of(collective, Set.of())) {
                    for (int count : new int[] {3, 301}) {
                        calls.add(kind.apply(
                                Call.of(collective, ranks, count, 16).withRoot(collective.isRooted() ? 1 : 0)));
                    }
                }
            }
            // Some releases fail on some of these with no file at all.
            calls.removeIf(call -> !SafetyTest.works(Selector.of(untuned), call));
            // LiveSafetyTest has the derived datatypes, and the probe makes a repeated case once.
            Set<String> rows = new HashSet<>();
            calls.removeIf(call -> !call.isContiguous() || !rows.add(row(call)));
            assertThat(calls).anyMatch(call -> call.common().sendTypeBytes() == Arguments.NULL_POINTER);
            assertThat(trace(install, tuning, calls))
                    .hasSize(calls.size() * ranks)
                    .allSatisfy(row -> assertThat(row).containsEntry("outcome", "ok"));
        }
    }

    @Test
    void aNullTypeDoesCrashOnceValidTypesAreAssumed() throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        Configuration untuned = Configuration.of(version(install));
        Tuning tuning = Tuner.tune(
                untuned, MadeUp.rotating(untuned, 0), TuneOptions.SAFE.withAssumed(Set.of(Assumption.VALID_TYPES)));
        Call call = CallKind.IN_PLACE_NULL_TYPE.apply(Call.of(Collective.ALLGATHER, 2, 3, 16));
        assertThat(trace(install, tuning, List.of(call)).get(0)).containsEntry("outcome", "crash");
    }

    /** The probe's row for each rank of each call, by column. */
    private List<Map<String, String>> trace(RealInstall install, Tuning tuning, List<Call> calls)
            throws IOException, InterruptedException {
        Path rules = Files.writeString(folder.resolve("rules"), tuning.text());
        RealInstall.Run probed = install.run(
                "collective\tcomm_size\tcount\ttype_size\tcommutative\troot\tsettings\n"
                        + calls.stream().map(LiveTuneTest::row).collect(Collectors.joining()),
                "python3",
                "src/test/probe/probe",
                "trace",
                "--batch",
                "--prefix",
                System.getenv("COLLSIM_OMPI_PREFIX"),
                "--rules",
                rules.toString());
        assertThat(probed.status()).as(probed.err()).isZero();
        return CsvReader.builder().fieldSeparator('\t').ofNamedCsvRecord(probed.out()).stream()
                .map(NamedCsvRecord::getFieldsAsMap)
                .toList();
    }

    private static String row(Call call) {
        List<String> settings = new ArrayList<>();
        if (!call.counts().isEmpty()) {
            settings.add("counts=" + StringUtils.join(call.counts(), '/'));
        }
        for (int rank = 0; rank < call.commSize(); rank++) {
            Arguments own = call.arguments(rank);
            if (own.inPlace()) {
                settings.add(rank + ":in-place");
            }
            settings.add(rank + ":send-count=" + own.sendCount());
            settings.add(rank + ":send-type-size=" + type(own.sendTypeBytes()));
            settings.add(rank + ":recv-count=" + own.recvCount());
            settings.add(rank + ":recv-type-size=" + type(own.recvTypeBytes()));
        }
        Arguments root = call.arguments(call.root());
        boolean sends = call.collective() == Collective.SCATTER || call.collective() == Collective.SCATTERV;
        return StringUtils.joinWith(
                        "\t",
                        call.collective(),
                        call.commSize(),
                        sends ? root.sendCount() : root.recvCount(),
                        sends ? root.sendTypeBytes() : root.recvTypeBytes(),
                        call.commutative() ? 1 : 0,
                        call.root(),
                        String.join(",", settings))
                + "\n";
    }

    private static String type(long bytes) {
        return bytes == Arguments.NULL_POINTER ? "null" : Long.toString(bytes);
    }

    private static String version(RealInstall install) throws IOException, InterruptedException {
        return install.run("", RealInstall.tool("ompi_info"), "--version")
                .out()
                .replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1");
    }
}
