package org.collsim.catalogue;

import org.collsim.mpi.Call;

/**
 * A collective that an algorithm calls, and that is selected afresh.
 *
 * @param errorChecked false if the caller goes on whatever this call returns
 */
public record SubCall(Call call, Communicator on, Extent extent, boolean errorChecked) {
    /** How its size follows from its caller's. */
    public enum Extent {
        /** It has the caller's count. */
        BLOCK,
        /** Its vector is all of the caller's blocks. */
        ALL_BLOCKS
    }

    /** A call on the caller's own communicator, whose error is passed on. */
    static SubCall of(Call call, Extent extent) {
        return new SubCall(call, Communicator.SAME, extent, true);
    }
}
