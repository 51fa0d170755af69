package org.collsim.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.collsim.datatype.TypedMessage.Field;
import org.collsim.io.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatatypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hvector(2,1,9,int32)                         | 8 | 0  | 16
            struct(1*int32@8,1*int8@12,1*int8@7)         | 6 | 7  | 12
            struct(1*int8@7,1*int32@8,1*int8@12)         | 6 | 7  | 8
            struct(1*resized(2,3,int32)@0,1*int32@100)   | 8 | 2  | 3
            hindexed_block(2,[-8,8],int16)               | 8 | -8 | 20
            indexed([],double)                           | 0 | 0  | 0
            Vector( 2, 1, 3, MPI_INT )                   | 8 | 0  | 16
            """)
    void hasOpenMpisBounds(String expression, long size, long lb, long extent) {
        Datatype type = Datatype.parse(expression);
        assertThat(List.of(type.sizeBytes(), type.lbBytes(), type.extentBytes()))
                .containsExactly(size, lb, extent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                              | 1  | expected a type
            vector(2,1,int32)                               | 12 | expected the stride
            vector(-2,1,1,int32)                            | 8  | cannot be negative
            contiguous(2,int33)                             | 14 | unknown type
            contiguous(2,int32                              | 19 | at its end
            int32)                                          | 6  | expected the end
            indexed([1@2;3@4],byte)                         | 13 | or ']'
            struct(int32@0)                                 | 8  | 1*int32@0
            subarray([4],[3],[2],c,byte)                    | 10 | dimension 1
            subarray([4,4],[3],[0],c,byte)                  | 10 | every dimension
            subarray([4],[3],[0],row,byte)                  | 22 | c or fortran
            contiguous(99999999999999999999,byte)           | 12 | overflows 64 bits
            contiguous(4294967296,contiguous(4294967296,byte)) | 1 | overflows 64 bits
            hvector(3,1,9223372036854775807,byte)           | 1  | overflows 64 bits
            struct(1*byte@-9223372036854775807,1*byte@9)    | 1  | overflows 64 bits
            """)
    void namesTheColumnOfAnError(String expression, int column, String problem) {
        assertThatThrownBy(() -> Datatype.parse(expression))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("column " + column + ",", problem);
    }

    @Test
    void refusesNestingPastTheLimit() {
        assertThat(Datatype.parse(nested(100)).sizeBytes()).isEqualTo(1);
        assertThatThrownBy(() -> Datatype.parse(nested(101))).hasMessageContaining("limit of 100");
        assertThatThrownBy(() -> Datatype.parse(nested(100_000))).hasMessageContaining("limit of 100");
    }

    @Test
    void refusesAMessageThatOverflows() {
        assertThatThrownBy(() -> Datatype.parse("double").times(1L << 60)).hasMessageContaining("overflow 64 bits");
        assertThatThrownBy(() -> Datatype.parse("resized(0,1024,byte)").times(1L << 60))
                .hasMessageContaining("overflow 64 bits");
    }

    /** Neither a table of these fields nor a walk over them could ever finish. */
    @Test
    void seeksInAMessageOfExabytes() {
        long count = 1L << 31;
        TypedMessage message = Datatype.parse("vector(100000000,1,2,double)").times(count);
        assertThat(message.fieldAt(message.sizeBytes() - 3))
                .isEqualTo(
                        new Field(count - 1, 99_999_999, Primitive.DOUBLE, 99_999_999 * 16L, message.sizeBytes() - 8));
    }

    @Test
    void packsTheEndOfAHugeMessage() {
        TypedMessage message =
                Datatype.parse("resized(0,0,hindexed([1@2,1@0],byte))").times(1L << 60);
        byte[] tail = new byte[3];
        message.pack(new byte[] {10, 11, 12}, 0, message.sizeBytes() - 3, tail);
        assertThat(tail).containsExactly(10, 12, 10);
    }

    @Test
    void followsOpenMpiOnAStrideOfMinusOneAndSaysSo() {
        Datatype type = Datatype.parse("vector(2,1,-1,int8)");
        assertThat(type.times(1).firstFields(9))
                .extracting(Field::displacementBytes)
                .containsExactly(0L, 1L);
        assertThat(type.notes()).singleElement().asString().contains("stride of -1");
    }

    @Test
    void refusesABufferThatIsTooSmall() {
        TypedMessage message = Datatype.parse("hvector(2,1,4294967296,byte)").times(1);
        assertThatThrownBy(() -> message.pack(new byte[8], 0, 0, new byte[2]))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    private static String nested(int depth) {
        return "contiguous(1,".repeat(depth) + "byte" + ")".repeat(depth);
    }
}
