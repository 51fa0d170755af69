package org.collsim.algorithm.nbc;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.release.trait.NbcTrait;

/** Iallreduce 1, {@code ring}: each block goes round once to be reduced, and again for all. Models {@code allred_sched_ring}. */
public final class RingIallreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Rank rounds = new NbcRank(rank, 0);
        int size = rank.size();
        Blocks blocks = call.has(NbcTrait.RING_BALANCES_BLOCKS)
                ? Blocks.balanced(size, call.count(), call.typeBytes())
                : Blocks.atMost((call.count() - 1) / size + 1, call.count(), call.typeBytes());
        boolean spare = call.inPlace() && call.has(NbcTrait.RING_TAKES_IN_PLACE);
        rounds.repeat(size - 1, round -> {
            Slice outgoing = round == 0
                    ? blocks.slice(call.inputBuffer(), rank.ahead(1))
                    : blocks.slice(RECEIVE, rank.behind(round - 1));
            Slice partial = blocks.slice(RECEIVE, rank.behind(round));
            rounds.isend(rank.ahead(1), outgoing, Group.FIRST);
            combine(rounds, rank.behind(1), partial.in(call.inputBuffer()), partial, spare);
        });
        Ring.allgather(rounds, blocks, rank.ahead(2));
    }

    /** The operand goes in front of what is received, but behind it where that needs a spare buffer. */
    static void combine(Rank rank, int source, Slice operand, Slice partial, boolean spare) {
        Slice incoming = spare ? partial.in(INCOMING) : partial;
        rank.recv(source, incoming);
        rank.reduce(spare ? incoming : operand, partial);
    }

    @Override
    public long messages(Invocation call) {
        return 2 * Ring.messages(call.size());
    }
}
