package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        assertThat(plain.rows().get(0).kinds()).contains(CallKind.IN_PLACE).doesNotContain(CallKind.PLAIN);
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

    /** A row of 4 ranks and 8 bytes, followed by in_place, ignored_differ, mixed_types, contiguous and buffers. */
    private Profile recorded(String collective, String flags) throws IOException {
        return read(("collective comm_size count type_size calls commutative null_type job_size in_place ignored_differ"
                        + " mixed_types contiguous buffers\n" + collective + " 4 2 4 1 1 0 6 " + flags + "\n")
                .replace(' ', '\t'));
    }

    @ParameterizedTest
    @CsvSource({
        "scatter, 0 1 0 1 host, SAME_ARGUMENTS, IGNORED_ZERO",
        "gather, 1 1 0 1 host, SAME_ARGUMENTS, IN_PLACE",
        "bcast, 0 0 1 1 host, SAME_ARGUMENTS, ONE_BIG_ELEMENT",
        "alltoall, 0 0 0 0 host, CONTIGUOUS_TYPES, SENT_AS_COLUMNS",
        "allreduce, 1 0 0 0 host, CONTIGUOUS_TYPES, STRUCT_MEMBER"
    })
    void aContradictedAssumptionIsRefusedAndNotAdvertised(
            String collective, String flags, Assumption broken, CallKind kind) throws IOException {
        Profile profile = recorded(collective, flags);

        assertThat(profile.rows().get(0).kinds()).contains(kind);
        assertThat(profile.evidence()).isEqualTo(EnumSet.complementOf(EnumSet.of(broken)));
        assertThat(profile.permits(broken)).isFalse();
        assertThatThrownBy(() -> profile.requireKept(Assumption.parse("all")))
                .hasMessageEndingWith("leave " + broken + " out of --assume");
    }

    @Test
    void aFullRecordOfPlainCallsSupportsEveryAssumption() throws IOException {
        Profile profile = recorded("scatter", "0 0 0 1 gpu");

        assertThat(profile.evidence()).containsExactly(Assumption.values()).allMatch(profile::permits);
        assertThat(profile.rows().get(0).kinds()).containsExactly(CallKind.PLAIN);
        assertThat(profile.rows().get(0).call().buffers()).isEqualTo(BufferKind.GPU);
        assertThat(recorded("allgather", "1 0 0 1 host").rows().get(0).kinds())
                .containsExactly(CallKind.IN_PLACE_REPEATED);
        assertThatThrownBy(() -> recorded("scatter", "0 0 0 1 disk")).hasMessageContaining("calls:2: buffers");
    }

    @Test
    void sameArgumentsIsRefusedWhereAnOlderTableCannotShowIt() throws IOException {
        for (String row : List.of("scatter 4 1 4 1 0 0 1 1", "allgather 4 1 4 1 1 0 1 1")) {
            assertThatThrownBy(() -> table(row).requireKept(Assumption.parse("all")))
                    .hasMessageContaining("does not show what its " + row.split(" ", -1)[0])
                    .hasMessageEndingWith("--assume commutative,valid-types,contiguous-types");
        }
        Profile harmless = table("allgather 4 1 4 1 0 0 1 1");
        assertThat(harmless.permits(Assumption.SAME_ARGUMENTS)).isTrue();
        assertThat(harmless.evidence()).doesNotContain(Assumption.SAME_ARGUMENTS, Assumption.CONTIGUOUS_TYPES);
    }

    @Test
    void theLibrarysCallsAreOnTheJobAndOnEachCommunicator() throws IOException {
        assertThat(recorded("scan", "0 0 0 1 host")
                        .unseen(4)
                        .map(each -> each.calls().call().commSize()))
                .containsOnly(4, 6);
        assertThat(table("scan 4 1 4 1 0 0 1 1\nscan 16 1 4 1 0 0 1 1")
                        .unseen(4)
                        .map(each -> each.calls().call().commSize()))
                .containsOnly(4);
    }

    private Profile mpip(String sections) throws IOException {
        return read("""
                @ mpiP
                @--- Task Time Statistics (seconds) ---
                Mean       2.500001  1.000000
                Aggregate 15.000004  6.000000  40.00
                """ + sections + "@--- End of Report ---\n");
    }

    @Test
    void aConciseReportGivesItsTasksAndTimes() throws IOException {
        Profile profile = mpip("""
                @--- Callsite Time statistics (all callsites, milliseconds): 1 ---
                Name  Site Tasks Max Mean Min MaxRnk MinRnk
                Bcast    1     6 900  500 100      2      0
                """);

        assertThat(profile.rows()).singleElement().satisfies(row -> {
            assertThat(row.call().commSize()).isEqualTo(6);
            assertThat(row.totalMicros()).hasValue(500_000);
        });
        assertThat(profile.evidence()).isEmpty();
        assertThat(profile.unrecorded())
                .extracting(each -> each.calls().call().collective())
                .containsExactly(Collective.EXSCAN, Collective.REDUCE_SCATTER_BLOCK);
    }

    @Test
    void aRoundedSizeStandsForBothSidesOfAPowerOfTwo() throws IOException {
        String sent = "@--- Callsite Message Sent statistics (all, sent bytes) ---\n%s 1 * 9 6.554e+04 1 %s 1\n";
        Profile profile = mpip(sent.formatted("Alltoall", "6.554e+04"));

        assertThat(profile.rows().get(0).samples()).extracting(Call::blockBytes).containsExactly(65_535L, 65_536L);
        assertThat(profile.permits(Assumption.SAME_ARGUMENTS)).isTrue();
        assertThat(mpip(sent.formatted("Alltoall", "0")).permits(Assumption.SAME_ARGUMENTS))
                .isFalse();
        assertThat(mpip(sent.formatted("Scatter", "8")).permits(Assumption.SAME_ARGUMENTS))
                .isFalse();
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
            assertThat(row.region().interval(Measure.BLOCK_BYTES)).isEqualTo(new Interval(4, 1600));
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
