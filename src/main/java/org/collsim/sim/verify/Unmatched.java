package org.collsim.sim.verify;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.collsim.algorithm.Program;
import org.collsim.sim.match.Matcher;
import org.jspecify.annotations.Nullable;

/** The sends and receives that have not met a partner yet. */
final class Unmatched {
    private final Matcher matcher;
    private @Nullable PostedRequest[] byHandle = new PostedRequest[16];
    private int[] freeHandles = new int[16];
    private int free;
    private int handles;

    Unmatched(int ranks) {
        matcher = new Matcher(ranks);
    }

    /** Returns the request that this one meets, or null after keeping it. */
    @Nullable
    PostedRequest match(PostedRequest request, int tag) {
        int handle = free > 0 ? freeHandles[free - 1] : handles;
        int rank = request.owner.id;
        int partner = request.target == null
                ? matcher.arrive(request.peer, rank, tag, handle)
                : matcher.post(rank, request.peer == Program.ANY_SOURCE ? Matcher.ANY : request.peer, tag, handle);
        if (partner == Matcher.NONE) {
            keep(request, handle);
            return null;
        }
        PostedRequest met = byHandle[partner];
        byHandle[partner] = null;
        freeHandles[free++] = partner;
        return met;
    }

    private void keep(PostedRequest request, int handle) {
        if (free > 0) {
            free--;
        } else if (handles++ == byHandle.length) {
            byHandle = Arrays.copyOf(byHandle, 2 * handle);
            freeHandles = new int[2 * handle];
        }
        byHandle[handle] = request;
    }

    List<PostedRequest> all() {
        return Arrays.stream(byHandle, 0, handles).filter(Objects::nonNull).toList();
    }
}
