package org.collsim.select;

import static org.collsim.select.Measure.RANKS;

import java.util.function.Consumer;
import org.collsim.mpi.Call;
import org.collsim.rules.Partition;
import org.collsim.select.Region.Cell;

/** Picks the block for a communicator size, and goes on with that block's decision or with the one for no block. */
final class BlockLookup implements Decision {
    private final Partition ranks;
    private final Decision[] byPiece;

    BlockLookup(Partition ranks, Decision[] byBlock, Decision noBlock) {
        this.ranks = ranks;
        byPiece = new Decision[ranks.pieces()];
        for (int piece = 0; piece < byPiece.length; piece++) {
            byPiece[piece] = ranks.entry(piece) == Partition.NO_ENTRY ? noBlock : byBlock[ranks.entry(piece)];
        }
    }

    @Override
    public Selection select(Call call, int rank) {
        return byPiece[ranks.pieceOf(call.commSize())].select(call, rank);
    }

    @Override
    public void split(Region region, Consumer<Cell> cells) {
        int last = ranks.pieceOf(region.ranks().max());
        for (int piece = ranks.pieceOf(region.ranks().min()); piece <= last; piece++) {
            Decision.descend(byPiece[piece], region.narrow(RANKS, Interval.ofPiece(ranks, piece)), cells);
        }
    }

    @Override
    public Cell locate(Region region, Call call) {
        int piece = ranks.pieceOf(call.commSize());
        return byPiece[piece].locate(region.narrow(RANKS, Interval.ofPiece(ranks, piece)), call);
    }
}
