package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
    private static final Path MPIP = Path.of("src/test/resources/profiles/lammps-np4.mpiP");
    private static final String HEADER =
            "collective comm_size count type_size commutative in_place null_type calls total_us\n";

    @TempDir
    Path folder;

    private Profile read(String text) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("calls"), text));
    }

    private Profile table(String rows) throws IOException {
        return read((HEADER + rows).replace(' ', '\t'));
    }

    private static List<ProfiledCalls> rows(Profile profile, Collective collective) {
        return profile.rows().stream()
                .filter(row -> row.call().collective() == collective)
                .toList();
    }

    @Test
    void likeRowsAddUpAndThoseThatNoRuleChangesAreSetAside() throws IOException {
        Profile profile = table("bcast 4 10 8 1 0 0 2 1.5\ngatherv 4 1 1 1 0 0 1 7\n" + HEADER
                + "MPI_Bcast 4 10 8 1 0 0 3 2\nbcast 1 10 8 1 0 0 1 1\nreduce 4 0 8 1 0 0 1 2\n");

        assertThat(profile.rows()).singleElement().satisfies(row -> {
            assertThat(row.call()).isEqualTo(Call.of(Collective.BCAST, 4, 10, 8));
            assertThat(row.calls()).isEqualTo(5);
            assertThat(row.totalMicros()).hasValue(3.5);
            assertThat(row.region().contains(Call.of(Collective.BCAST, 4, 11, 8)))
                    .isFalse();
        });
        assertThat(profile.otherMicros()).isEqualTo(10);
        assertThat(profile.notes().get(0)).endsWith("no rule changes calls of count 0, calls on one rank or gatherv");
    }

    @Test
    void aSpreadsheetsCopyIsTheSame() throws IOException {
        Path saved = folder.resolve("saved");
        Files.writeString(
                saved,
                "\uFEFFMy run\r\n\r\nCollective;Comm Size;Count;Type Size;Calls;Total us\r\nBCAST;4;10;8;5;3,5\r\n;;;;;\r\n",
                StandardCharsets.UTF_16LE);

        assertThat(Profile.read(saved).rows())
                .isEqualTo(table("bcast 4 10 8 1 0 0 5 3.5\n").rows());
    }

    @Test
    void groupedDigitsAndATotalChangeNothing() throws IOException {
        for (String numbers : List.of("1,608 6,035.86", "1.608 6.035,86")) {
            assertThat(table("bcast 4 1 1 1 0 0 " + numbers + "\nTotal\n").rows())
                    .isEqualTo(table("bcast 4 1 1 1 0 0 1608 6035.86\n").rows());
        }
    }

    @Test
    void badRowsAreNamed() {
        assertThatThrownBy(() -> table("bcats 4 1 1 1 0 0 1 1\n"))
                .hasMessageEndingWith("calls:2: 'bcats' is no collective");
        assertThatThrownBy(() -> table("bcast 4 1 1 1 0 0 1,200 1\n")).hasMessageContaining("thousands");
        assertThatThrownBy(() -> table("bcast 4 1 1 1 0 0 -1 1\n")).hasMessageContaining("calls:2: calls is '-1'");
        assertThatThrownBy(() -> read(Files.readString(MPIP).substring(0, 5000)))
                .hasMessageContaining("mpiP's report");
    }

    @Test
    void assumptionsRestOnWhatTheTableShows() throws IOException {
        Profile plain = table("allgather 4 1 4 1 1 0 1 1\nreduce 4 1 4 1 0 0 1 1\n");
        Profile odd = table("allgather 4 1 4 1 1 1 1 1\nreduce 4 1 4 0 0 0 1 1\n");
        Profile silent = read("collective,comm_size,count,type_size,calls\nallgather,4,1,4,1\nreduce,4,1,4,1\n");

        assertThat(plain.evidence()).containsExactly(Assumption.COMMUTATIVE, Assumption.VALID_TYPES);
        assertThat(plain.rows().get(0).kinds()).containsExactly(CallKind.IN_PLACE);
        assertThat(odd.evidence()).isEmpty();
        assertThat(silent.evidence()).isEmpty();
        assertThat(Scope.ALL
                        .withProfile(silent)
                        .assuming(Set.of(Assumption.VALID_TYPES))
                        .assumed())
                .hasSize(1);
        assertThatThrownBy(() -> Scope.ALL.withProfile(odd).assuming(Set.of(Assumption.VALID_TYPES)))
                .hasMessageEndingWith("leave valid-types out of --assume");
    }

    @Test
    void everyCallThatAWrapperCountedLiesInOneOfMpipsBuckets() {
        Profile buckets = Profile.read(MPIP);

        for (ProfiledCalls counted :
                Profile.read(Path.of("docs/examples/lammps-calls.tsv")).rows()) {
            assertThat(buckets.rows()).anyMatch(row -> row.region().contains(counted.call()));
        }
        assertThat(buckets.rows()).allMatch(row -> row.samples().stream().allMatch(row.region()::contains));
        List<ProfiledCalls> allreduce = rows(buckets, Collective.ALLREDUCE);
        assertThat(allreduce.stream()
                        .mapToDouble(row -> row.totalMicros().orElseThrow())
                        .sum())
                .isCloseTo(246_000 / 4.0, withinPercentage(1));
        assertThat(allreduce.stream().mapToLong(ProfiledCalls::calls).sum()).isCloseTo(1476 / 4, withinPercentage(1));
        assertThat(buckets.notes().get(1)).endsWith("no size for alltoallv, so all sizes count");
    }

    @Test
    void aReportWithoutBucketsGivesTheRangeOfSizes() throws IOException {
        Profile profile =
                read(Files.readString(MPIP).replaceFirst("(?s)@--- Aggregate Collective Time.*?(?=@--- Callsite)", ""));

        assertThat(rows(profile, Collective.ALLREDUCE)).singleElement().satisfies(row -> {
            assertThat(row.region().ranks()).isEqualTo(new Interval(2, 4));
            assertThat(row.region().interval(Measure.BLOCK_BYTES)).isEqualTo(new Interval(3, 1601));
            assertThat(row.calls()).isEqualTo(369);
        });
    }

    @Test
    void aScopeKeepsOnlyTheProfilesCalls() throws IOException {
        Scope scope = Scope.ALL.withMaxRanks(8).withProfile(table("bcast 4 1 4 1 0 0 1 1\nscan 16 1 4 1 0 0 1 1\n"));

        assertThat(scope.collectives()).containsExactly(Collective.BCAST);
        assertThat(scope.ranks()).containsExactly(Interval.of(4));
        assertThat(scope.regions(Collective.BCAST))
                .containsExactly(scope.profiled().get(0).region());
    }
}
