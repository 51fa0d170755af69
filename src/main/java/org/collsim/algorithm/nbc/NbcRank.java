package org.collsim.algorithm.nbc;

import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;
import org.collsim.mpi.Outcome;

/**
 * A rank as libnbc drives it: what would block ends a round instead, and an exchange posts its send first. Its trees and
 * chains swap the root with rank 0, where tuned's rotate, so this also trades those two numbers.
 *
 * @param swapped the rank that goes by the number 0
 */
record NbcRank(Rank actual, int swapped) implements Rank {
    private int trade(int rank) {
        return rank == 0 ? swapped : rank == swapped ? 0 : rank;
    }

    @Override
    public int id() {
        return trade(actual.id());
    }

    @Override
    public void isend(int dest, Data outgoing, Group group) {
        actual.isend(trade(dest), outgoing, group);
    }

    @Override
    public void irecv(int source, Data incoming, Group group) {
        actual.irecv(trade(source), incoming, group);
    }

    @Override
    public void send(int dest, Data outgoing) {
        isend(dest, outgoing, Group.FIRST);
        await(Group.FIRST);
    }

    @Override
    public void recv(int source, Data incoming) {
        irecv(source, incoming, Group.FIRST);
        await(Group.FIRST);
    }

    @Override
    public void sendRecv(int dest, Data outgoing, int source, Data incoming) {
        isend(dest, outgoing, Group.FIRST);
        recv(source, incoming);
    }

    @Override
    public int size() {
        return actual.size();
    }

    @Override
    public void awaitAllBut(int allowedPending, Group group) {
        actual.awaitAllBut(allowedPending, group);
    }

    @Override
    public void copy(Data from, Data to) {
        actual.copy(from, to);
    }

    @Override
    public void reduce(Data front, Data into) {
        actual.reduce(front, into);
    }

    @Override
    public void reduceEach(int operands, IntFunction<Slice> front, Slice into) {
        actual.reduceEach(operands, front, into);
    }

    @Override
    public void reduceBehind(Data back, Data into) {
        actual.reduceBehind(back, into);
    }

    @Override
    public void repeat(int rounds, IntConsumer round) {
        actual.repeat(rounds, round);
    }

    @Override
    public void fail(Outcome outcome) {
        actual.fail(outcome);
    }

    @Override
    public void buildDatatype(int blocks) {
        throw noSuchStep();
    }

    @Override
    public void useTag(int tag) {
        throw noSuchStep();
    }

    @Override
    public void sendSynchronous(int dest, Data outgoing) {
        throw noSuchStep();
    }

    @Override
    public void isendSynchronous(int dest, Data outgoing, Group group) {
        throw noSuchStep();
    }

    @Override
    public void awaitUnchecked(Group group) {
        throw noSuchStep();
    }

    @Override
    public void waitAny(int window, int total, IntConsumer postFirst, IntConsumer postSecond) {
        throw noSuchStep();
    }

    @Override
    public void call(Dispatch nested, Slice send, Slice receive) {
        throw noSuchStep();
    }

    @Override
    public void start(Dispatch nested, Slice send, Slice receive) {
        throw noSuchStep();
    }

    @Override
    public void awaitStarted() {
        throw noSuchStep();
    }

    private static UnsupportedOperationException noSuchStep() {
        return new UnsupportedOperationException("a schedule of libnbc has no such step");
    }
}
