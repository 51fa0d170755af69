package org.collsim.transport.fragment;

import java.util.ArrayList;
import java.util.List;
import org.collsim.datatype.TypedMessage;
import org.collsim.datatype.TypedMessage.Field;
import org.collsim.io.InputException;
import org.collsim.transport.Btl;
import org.collsim.transport.Btl.Limits;

/**
 * How pml/ob1 cuts a message that it copies: a first fragment with the rendezvous header, then equal shares for the
 * rails, sent in turn.
 *
 * @param btl the transport's name
 * @param rails the ports or links that share the message
 * @param first the fragments in the order sent, up to the number asked for
 * @param complete whether those are all
 */
public record Fragments(String btl, int rails, List<Fragment> first, boolean complete) {
    /** The most rails that one message is spread over. */
    public static final int MAX_RAILS = 1024;

    /** A range of the packed stream, the rail that carries it, and the field in which it starts. */
    public record Fragment(long offsetBytes, long lengthBytes, int rail, Field field) {
        /** More than 0 if the cut splits the field. */
        public long bytesIntoField() {
            return offsetBytes - field.packedOffsetBytes();
        }
    }

    /** The first {@code limit} fragments of a message. */
    public static Fragments of(TypedMessage message, Btl btl, int rails, int limit) {
        if (rails < 1 || rails > MAX_RAILS) {
            throw new InputException("rails are from 1 to " + MAX_RAILS + ", not " + rails);
        }
        Limits limits = btl.limits()
                .orElseThrow(() -> new InputException("the device sets the limits of " + btl.name() + "; give btl_"
                        + btl.name() + "_eager_limit and btl_" + btl.name() + "_max_send_size"));
        if (limits.eagerPayloadBytes() < 0) {
            throw new InputException(
                    "btl_" + btl.name() + "_eager_limit is below the header's " + limits.headerBytes() + " bytes");
        }
        long size = message.sizeBytes();
        List<Fragment> fragments = new ArrayList<>();
        long sent = size <= limits.eagerPayloadBytes() ? size : message.cutAtOrBefore(limits.firstFragmentBytes());
        if (sent > 0) {
            fragments.add(new Fragment(0, sent, 0, message.fieldAt(0)));
        }
        long[] left = shares(size - sent, rails, limits.eagerLimitBytes());
        for (int rail = 0; sent < size && fragments.size() <= limit; rail = (rail + 1) % rails) {
            long room = Math.min(left[rail], limits.laterFragmentBytes());
            long length = room == 0 ? 0 : message.cutAtOrBefore(sent + room) - sent;
            if (length > 0) {
                fragments.add(new Fragment(sent, length, rail, message.fieldAt(sent)));
                left[rail] -= length;
                sent += length;
            } else if (room < left[rail]) {
                throw new InputException("btl_" + btl.name() + "_max_send_size leaves no room for one field");
            } else if (room > 0) {
                handOver(left, rail);
            }
        }
        boolean complete = fragments.size() <= limit;
        return new Fragments(
                btl.name(), rails, List.copyOf(complete ? fragments : fragments.subList(0, limit)), complete);
    }

    /** A rail takes all that is left once that fits the eager limit, as in {@code mca_pml_ob1_calc_weighted_length}. */
    private static long[] shares(long bytes, int rails, long eagerLimitBytes) {
        long[] shares = new long[rails];
        long left = bytes;
        for (int rail = 0; rail < rails; rail++) {
            shares[rail] = left > eagerLimitBytes ? bytes / rails : left;
            left -= shares[rail];
        }
        shares[0] += left;
        return shares;
    }

    /** A share too short for the next field goes to the next rail that still has work. */
    private static void handOver(long[] left, int rail) {
        int next = (rail + 1) % left.length;
        while (left[next] == 0) {
            next = (next + 1) % left.length;
        }
        long bytes = left[rail];
        left[rail] = 0;
        left[next] += bytes;
    }
}
