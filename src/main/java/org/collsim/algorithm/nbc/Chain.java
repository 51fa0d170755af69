package org.collsim.algorithm.nbc;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.catalogue.NbcChoice;

/**
 * Ibcast 3 and ireduce 1, {@code chain}: segments pass from rank to rank, away from the root or towards it. Models {@code
 * bcast_sched_chain} and {@code red_sched_chain}.
 */
public record Chain(boolean reduces) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Rank rounds = new NbcRank(rank, call.root());
        int segments = segments(call);
        rounds.repeat(segments, index -> {
            long each = call.count() / segments * call.typeBytes();
            Slice rest = call.output().after(index * each);
            Slice segment = index == segments - 1 ? rest : rest.withBytes(each);
            if (reduces) {
                reduce(rounds, call, segment);
            } else {
                forward(rounds, segment);
            }
        });
        rounds.await(Group.FIRST);
    }

    /** A segment goes out in the round in which the next comes in. */
    private static void forward(Rank rank, Slice segment) {
        int me = rank.id();
        if (me == 0) {
            rank.send(1, segment);
            return;
        }
        rank.recv(me - 1, segment);
        if (me < rank.size() - 1) {
            rank.isend(me + 1, segment, Group.FIRST);
        }
    }

    private static void reduce(Rank rank, Invocation call, Slice segment) {
        int me = rank.id();
        Slice operand = segment.in(call.inputBuffer());
        if (me == rank.size() - 1) {
            rank.send(me - 1, operand);
            return;
        }
        Slice partial = me == 0 ? segment : segment.in(WORK);
        RingIallreduce.combine(rank, me + 1, operand, partial, call.inPlace());
        if (me > 0) {
            rank.send(me - 1, partial);
        }
    }

    private static int segments(Invocation call) {
        return ((NbcChoice) call.selected()).segments(call.arguments().recvBytes());
    }

    @Override
    public long messages(Invocation call) {
        return (call.size() - 1L) * segments(call);
    }
}
