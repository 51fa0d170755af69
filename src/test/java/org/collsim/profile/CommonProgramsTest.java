package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.collsim.check.Severity;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.junit.jupiter.api.Test;

/** The calls that a program makes without its author thinking of them. */
class CommonProgramsTest {
    static final Path IDIOMS = Path.of("src/test/resources/recorded/idioms.tsv");

    @Test
    void theFailureOfEveryRecordedIdiomIsAnError() throws IOException {
        List<String> lines = Files.readAllLines(IDIOMS);
        assertThat(lines).hasSizeGreaterThan(40);
        for (String line : lines.subList(1, lines.size())) {
            String[] row = line.split("\t", -1);
            Call plain = Call.of(Collective.parse(row[1]), 2, Integer.parseInt(row[3]), Long.parseLong(row[4]));
            boolean inPlace = row[2].equals("in-place");
            boolean sendIgnored = inPlace != (plain.collective() == Collective.SCATTER);
            int count = Integer.parseInt(row[5]);
            long typeBytes = Long.parseLong(row[6]);
            Arguments own = plain.common().withInPlace(inPlace);
            Arguments passed = sendIgnored ? own.withSend(count, typeBytes) : own.withRecv(count, typeBytes);
            Call call = plain.collective().isRooted()
                    ? plain.withArguments(inPlace ? 0 : 1, passed)
                    : plain.withCommon(passed);

            assertThat(Severity.ofFailing(call)).as(line).isEqualTo(Severity.ERROR);
            // The kinds that check tries pass the same or nothing.
            assertThat(count * typeBytes).as(line).isIn(0L, plain.blockBytes());
        }
    }

    @Test
    void theFailureOfARarerCallIsAWarning() {
        assertThat(List.of(
                        CallKind.IGNORED_NULL_TYPE,
                        CallKind.IN_PLACE_NULL_TYPE,
                        CallKind.ONE_BIG_ELEMENT,
                        CallKind.RECEIVED_AS_BYTES,
                        CallKind.SENT_AS_COLUMNS))
                .extracting(kind -> Severity.ofFailing(kind.apply(Call.of(Collective.SCATTER, 4, 2, 4))))
                .containsOnly(Severity.WARNING);
    }
}
