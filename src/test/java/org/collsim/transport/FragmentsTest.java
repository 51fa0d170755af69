package org.collsim.transport;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.collsim.transport.TransportsTest.transports;

import java.nio.file.Files;
import java.nio.file.Path;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.Primitive;
import org.collsim.datatype.TypedMessage;
import org.collsim.transport.fragment.Fragments;
import org.collsim.transport.fragment.Fragments.Fragment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FragmentsTest {
    @Test
    void the2014StructIsCutInElements117And195() throws Exception {
        String row = Files.readAllLines(Path.of("src/test/resources/recorded/datatypes.tsv"))
                .get(1);
        TypedMessage message =
                Datatype.parse(row.substring(0, row.indexOf('\t'))).times(273);

        assertThat(Fragments.of(message, transports("3.1.4").btl("openib"), 2, 9)
                        .first())
                .extracting(
                        Fragment::offsetBytes,
                        fragment -> fragment.field().element(),
                        fragment -> fragment.field().primitive(),
                        fragment -> fragment.field().displacementBytes(),
                        Fragment::bytesIntoField)
                .containsExactly(
                        tuple(0L, 0L, Primitive.INT32, 0L, 0L),
                        tuple(12_232L, 117L, Primitive.INT32, 156L, 0L),
                        tuple(20_312L, 195L, Primitive.INT8, 72L, 0L));
        assertThat(Fragments.of(message, transports("3.1.4").btl("tcp"), 2, 9).first())
                .hasSize(1);
    }

    /** The lengths are those that {@code opal_convertor_pack} returned in the sender of a real install. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1.6  | tcp   | struct(1*char@0,1*double@8,1*double@24) | 65476 131036 58488
            5.0.11 | tcp   | struct(1*char@0,1*double@8,1*double@24) | 65451 131036 58513
            5.0.11 | tcp   | struct(1*char@0,1*double@8,1*int32@16)  | 65456 129544
            4.1.6  | tcp   | resized(0,32,long_double)               | 65480 131040 43480
            4.1.6  | vader | struct(1*char@7,1*double@8,1*double@24) | 4038 32736 32731 32736 32731 32736 32731 32736 21825
            5.0.11 | sm    | struct(1*char@0,1*double@8,1*double@24) | 4013 32733 32734 32733 32734 32733 32734 32733 21853
            """)
    void cutsWhereTheRealSenderDoes(String version, String btl, String type, String lengths) {
        Fragments fragments = Fragments.of(
                Datatype.parse(type).times(15_000), transports(version).btl(btl), 1, 99);
        assertThat(fragments.first().stream()
                        .map(fragment -> "" + fragment.lengthBytes())
                        .collect(joining(" ")))
                .isEqualTo(lengths);
    }

    @Test
    void railsCoverTheMessageOnceEvenIfAShareEndsInsideAField() {
        TypedMessage message = Datatype.parse("vector(3,1,2,double)").times(10_001);
        for (int rails = 1; rails < 8; rails++) {
            long next = 0;
            for (Fragment fragment : Fragments.of(message, transports("4.1.6").btl("vader"), rails, 999)
                    .first()) {
                assertThat(fragment.offsetBytes()).isEqualTo(next);
                assertThat(fragment.bytesIntoField()).isZero();
                next += fragment.lengthBytes();
            }
            assertThat(next).isEqualTo(message.sizeBytes());
        }
    }

    @Test
    void listsOnlyTheFirstFragmentsOfAHugeMessage() {
        Fragments fragments = Fragments.of(
                Datatype.parse("double").times(1L << 58), transports("5.0").btl("sm"), 1, 3);
        assertThat(fragments.first()).hasSize(3);
        assertThat(fragments.complete()).isFalse();
    }

    @Test
    void refusesLimitsUnderWhichNothingCouldBeSent() {
        Btl tiny = transports("5.0", "btl_sm_max_send_size=36").btl("sm");
        assertThatThrownBy(() ->
                        Fragments.of(Datatype.parse("vector(2,1,2,double)").times(999), tiny, 1, 9))
                .hasMessageContaining("no room");
    }
}
