package org.collsim.mpi;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one list of the ways in which programs legally make a call. Each turns a plain call into one of its kind. */
public enum CallKind {
    PLAIN(""),
    NON_COMMUTATIVE("if the operation is not commutative"),
    EMPTY_TYPE("if the datatype has size 0"),
    UNEVEN_COUNTS("if the counts are uneven"),
    IN_PLACE("with MPI_IN_PLACE"),
    IN_PLACE_REPEATED("with MPI_IN_PLACE and the same count and datatype on both sides"),
    IN_PLACE_NON_COMMUTATIVE("with MPI_IN_PLACE, if the operation is not commutative"),
    IN_PLACE_UNEVEN("with MPI_IN_PLACE and uneven counts"),
    IN_PLACE_NULL_TYPE("with MPI_IN_PLACE and a null pointer for the datatype that MPI then ignores"),
    IGNORED_ZERO("if the other ranks pass 0 for the count that MPI ignores there"),
    IGNORED_NULL_TYPE("if the other ranks pass a null pointer for the datatype that MPI ignores there"),
    ONE_BIG_ELEMENT("if the root passes one big element and the others many small ones"),
    ONE_SENDS_BIG_ELEMENT("if one rank sends its block as one big element"),
    RECEIVED_AS_BYTES("if the receive type is smaller than the send type"),
    STRUCT_MEMBER("if the datatype is one member of a struct"),
    POSITIVE_LOWER_BOUND("if the datatype has a positive lower bound"),
    NEGATIVE_LOWER_BOUND("if the datatype has a negative lower bound"),
    SENT_AS_COLUMNS("if the send type is a matrix column"),
    RECEIVED_AS_COLUMNS("if the receive type is a matrix column");

    private final String condition;

    CallKind(String condition) {
        this.condition = condition;
    }

    /** The kinds that a collective has and that the assumptions leave, the plain one first. */
    public static List<CallKind> of(Collective collective, Set<Assumption> assumed) {
        List<CallKind> kinds = new ArrayList<>();
        for (CallKind kind : values()) {
            Optional<Assumption> promise = kind.ruledOutBy(collective);
            if (kind.appliesTo(collective)
                    && (promise.isEmpty() || !promise.get().followsFrom(assumed))) {
                kinds.add(kind);
            }
        }
        return kinds;
    }

    public boolean appliesTo(Collective collective) {
        return switch (this) {
            case PLAIN -> true;
            case NON_COMMUTATIVE, IN_PLACE_NON_COMMUTATIVE -> collective.isReduction();
            case EMPTY_TYPE, STRUCT_MEMBER, POSITIVE_LOWER_BOUND, NEGATIVE_LOWER_BOUND -> collective != BARRIER;
            case UNEVEN_COUNTS, IN_PLACE_UNEVEN -> collective.takesCounts();
            case IN_PLACE -> collective.allowsInPlace();
            case IN_PLACE_REPEATED,
                    IN_PLACE_NULL_TYPE,
                    ONE_SENDS_BIG_ELEMENT,
                    RECEIVED_AS_BYTES,
                    SENT_AS_COLUMNS,
                    RECEIVED_AS_COLUMNS -> collective.hasTwoSides();
            case IGNORED_ZERO, IGNORED_NULL_TYPE -> collective.hasTwoSides() && collective.isRooted();
            case ONE_BIG_ELEMENT -> collective.hasTwoSides() || collective == BCAST;
        };
    }

    /** The narrowest promise that rules the kind out, if one does. */
    public Optional<Assumption> ruledOutBy(Collective collective) {
        return switch (this) {
            case PLAIN, EMPTY_TYPE, UNEVEN_COUNTS, IN_PLACE_REPEATED -> Optional.empty();
            case STRUCT_MEMBER, POSITIVE_LOWER_BOUND, NEGATIVE_LOWER_BOUND, SENT_AS_COLUMNS, RECEIVED_AS_COLUMNS ->
                Optional.of(Assumption.CONTIGUOUS_TYPES);
            case NON_COMMUTATIVE, IN_PLACE_NON_COMMUTATIVE -> Optional.of(Assumption.COMMUTATIVE);
            case IN_PLACE_NULL_TYPE, IGNORED_NULL_TYPE -> Optional.of(Assumption.VALID_TYPES);
            case IN_PLACE, IN_PLACE_UNEVEN ->
                collective.hasTwoSides() ? Optional.of(Assumption.SAME_ARGUMENTS) : Optional.empty();
            case IGNORED_ZERO, ONE_BIG_ELEMENT, ONE_SENDS_BIG_ELEMENT, RECEIVED_AS_BYTES ->
                Optional.of(Assumption.SAME_ARGUMENTS);
        };
    }

    /** A call of this kind, with the collective, ranks, root and, where the kind allows, the bytes of a plain one. */
    public Call apply(Call plain) {
        Arguments own = plain.common();
        return switch (this) {
            case PLAIN -> plain;
            case NON_COMMUTATIVE -> plain.withCommutative(false);
            case EMPTY_TYPE -> plain.withCommon(Arguments.of(own.recvCount(), 0));
            case UNEVEN_COUNTS -> plain.withCounts(List.of(own.recvCount() / 2, own.recvCount(), 0));
            case IN_PLACE -> plain.inPlace();
            case IN_PLACE_NON_COMMUTATIVE -> plain.withCommutative(false).inPlace();
            case IN_PLACE_UNEVEN -> UNEVEN_COUNTS.apply(plain).inPlace();
            case IN_PLACE_REPEATED -> whereInPlace(plain, own.withInPlace(true));
            case STRUCT_MEMBER -> plain.withShape(ExampleTypes.member(own.recvTypeBytes()));
            case POSITIVE_LOWER_BOUND -> plain.withShape(ExampleTypes.shifted(own, 1));
            case NEGATIVE_LOWER_BOUND -> plain.withShape(ExampleTypes.shifted(own, -1));
            case SENT_AS_COLUMNS ->
                plain.withCommon(own.withSend(own.sendCount(), own.sendTypeBytes(), ExampleTypes.column(plain, true)));
            case RECEIVED_AS_COLUMNS ->
                plain.withCommon(own.withRecv(own.recvCount(), own.recvTypeBytes(), ExampleTypes.column(plain, false)));
            case IN_PLACE_NULL_TYPE -> inPlaceWithNullType(plain);
            case IGNORED_ZERO -> withIgnoredType(plain, 0);
            case IGNORED_NULL_TYPE -> withIgnoredType(plain, Arguments.NULL_POINTER);
            case ONE_BIG_ELEMENT -> plain.withArguments(plain.root(), Arguments.of(1, own.recvBytes()));
            case ONE_SENDS_BIG_ELEMENT -> plain.withArguments(plain.root(), own.withSend(1, own.sendBytes()));
            case RECEIVED_AS_BYTES ->
                own.recvBytes() > Integer.MAX_VALUE ? plain : plain.withCommon(own.withRecv((int) own.recvBytes(), 1));
        };
    }

    /** A clause such as {@code if the counts are uneven}; empty for a plain call. */
    public String condition() {
        return condition;
    }

    private static Call inPlaceWithNullType(Call plain) {
        Arguments marked = plain.common().withInPlace(true);
        Arguments passed = plain.collective().scatters()
                ? marked.withRecv(0, Arguments.NULL_POINTER)
                : marked.withSend(0, Arguments.NULL_POINTER);
        return whereInPlace(plain, passed);
    }

    private static Call whereInPlace(Call plain, Arguments passed) {
        return plain.collective().isRooted() ? plain.withArguments(plain.root(), passed) : plain.withCommon(passed);
    }

    private static Call withIgnoredType(Call plain, long typeBytes) {
        Arguments own = plain.common();
        Arguments others = plain.collective().scatters() ? own.withSend(0, typeBytes) : own.withRecv(0, typeBytes);
        return plain.withCommon(others).withArguments(plain.root(), own);
    }
}
