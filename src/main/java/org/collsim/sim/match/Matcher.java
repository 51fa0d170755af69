package org.collsim.sim.match;

/**
 * Pairs messages with receives as MPI does: a message takes the oldest posted receive that fits it, and a receive the
 * oldest unexpected message. The caller names both by its own handles, which are not negative, and presents each
 * pair's messages in the order they were sent.
 *
 * <p>A call takes constant time on average however many sources a rank waits for, and an idle rank costs 64 bytes.
 */
public final class Matcher {
    /** As a receive's source or tag: any. Other negative tags, which Open MPI's collectives use, are plain tags. */
    public static final int ANY = -1;

    /** In place of a handle: nothing fits. */
    public static final int NONE = -1;

    /** A rank's two lists lie side by side, as each call looks at both. */
    private final MatchLists lists;

    public Matcher(int ranks) {
        lists = new MatchLists(2 * ranks);
    }

    /** Makes room for at least so many ranks. */
    public void serve(int ranks) {
        lists.serve(2 * ranks);
    }

    /** Whether a rank has neither a posted receive nor an unexpected message. */
    public boolean isEmpty(int rank) {
        return lists.isEmpty(2 * rank) && lists.isEmpty(2 * rank + 1);
    }

    /** Brings a rank's lists into the cache. The result means nothing. */
    public int touch(int rank) {
        return lists.touch(2 * rank) + lists.touch(2 * rank + 1);
    }

    /** Takes back all of a rank's posted receives. */
    public void withdraw(int rank) {
        while (!lists.isEmpty(2 * rank)) {
            lists.take(2 * rank, ANY, ANY);
        }
    }

    /** Returns the unexpected message that this receive takes, or {@link #NONE} after posting the receive. */
    public int post(int rank, int source, int tag, int receive) {
        int message = lists.take(2 * rank + 1, source, tag);
        if (message == NONE) {
            lists.add(2 * rank, source, tag, receive);
        }
        return message;
    }

    /** Returns the posted receive that this message takes, or {@link #NONE} after keeping the message as unexpected. */
    public int arrive(int rank, int source, int tag, int message) {
        int receive = lists.take(2 * rank, source, tag);
        if (receive == NONE) {
            lists.add(2 * rank + 1, source, tag, message);
        }
        return receive;
    }

    /** A rank's receives that no message has met, oldest first. */
    public int[] posted(int rank) {
        return lists.handles(2 * rank);
    }

    /** The messages at a rank that no receive has met, oldest first. */
    public int[] unexpected(int rank) {
        return lists.handles(2 * rank + 1);
    }

    /** Whether two sources, or two tags, fit each other. */
    static boolean fits(int one, int other) {
        return one == other || one == ANY || other == ANY;
    }
}
