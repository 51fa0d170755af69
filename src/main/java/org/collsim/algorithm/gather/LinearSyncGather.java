package org.collsim.algorithm.gather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.catalogue.Segmenting;

/**
 * Gather 3, {@code linear_sync}: the root invites one rank at a time, and waits for its first segment before it invites
 * the next, so it is never flooded. Models {@code gather_intra_linear_sync}.
 */
public final class LinearSyncGather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int root = call.root();
        if (me != root) {
            long firstBytes = Segmenting.firstSegmentBytes(
                    call.choice(),
                    call.arguments().sendCount(),
                    call.arguments().sendTypeBytes());
            rank.recv(root, Slice.EMPTY);
            rank.send(root, call.contribution(me).withBytes(firstBytes));
            rank.send(root, call.contribution(me).after(firstBytes));
            return;
        }
        long firstBytes = Segmenting.firstSegmentBytes(call.choice(), call.count(), call.typeBytes());
        rank.repeat(rank.size(), peer -> {
            if (peer != me) {
                rank.irecv(peer, call.block(peer).withBytes(firstBytes), Group.FIRST);
                rank.send(peer, Slice.EMPTY);
                rank.irecv(peer, call.block(peer).after(firstBytes), Group.SECOND);
                rank.await(Group.FIRST);
            }
        });
        call.place(rank, call.contribution(me), call.block(me));
        rank.await(Group.SECOND);
    }

    @Override
    public long messages(Invocation call) {
        return 3L * (call.size() - 1);
    }
}
