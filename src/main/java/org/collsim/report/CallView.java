package org.collsim.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.collsim.datatype.TypeShape;
import org.collsim.io.text.Json;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.jspecify.annotations.Nullable;

/** A call for a program; it has {@code arguments} only if ranks differ or pass MPI_IN_PLACE. */
public record CallView(
        String collective,
        int commSize,
        int count,
        long typeSize,
        Optional<String> type,
        boolean commutative,
        int root,
        Optional<BufferKind> buffers,
        Optional<String> layout,
        Optional<List<Integer>> counts,
        Optional<Map<?, ?>> arguments) {
    private record Passed(
            int sendCount,
            @Nullable Long sendTypeSize,
            int recvCount,
            @Nullable Long recvTypeSize,
            boolean inPlace,
            Optional<String> sendType,
            Optional<String> recvType) {}

    public static CallView of(Call call) {
        Arguments data = CallWords.data(call);
        int size = call.commSize();
        Map<Object, Object> passed =
                Json.object(new TreeSet<>(call.byRank().keySet()), rank -> rank, rank -> of(call.arguments(rank)));
        passed.put(call.isUniform() ? "all" : "others", of(call.common()));
        return new CallView(
                call.name(),
                size,
                data.recvCount(),
                data.recvTypeBytes(),
                expression(data.recvShape()),
                call.commutative(),
                call.root(),
                Json.when(call.buffers() == BufferKind.GPU, call.buffers()),
                Json.when(call.spansNodes(), call.layout())
                        .map(on -> on.letters(size).orElseGet(on::toString)),
                Json.unlessEmpty(call.counts()),
                Json.when(!call.isUniform() || !call.common().equals(data), passed));
    }

    private static Passed of(Arguments own) {
        return new Passed(
                own.sendCount(),
                type(own.sendTypeBytes()),
                own.recvCount(),
                type(own.recvTypeBytes()),
                own.inPlace(),
                expression(own.sendShape()),
                expression(own.recvShape()));
    }

    private static Optional<String> expression(TypeShape shape) {
        return Json.when(!shape.equals(TypeShape.CONTIGUOUS), shape.toString());
    }

    private static @Nullable Long type(long bytes) {
        return bytes == Arguments.NULL_POINTER ? null : bytes;
    }
}
