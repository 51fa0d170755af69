package org.collsim.sim.match;

import static org.collsim.sim.match.Matcher.NONE;
import static org.collsim.sim.match.Matcher.fits;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One list of envelopes for each rank, oldest first. Nearly always the wanted one is near the front, so a list is a
 * ring of pooled links; when a search runs long, that rank's list moves into a {@link SourceIndex} until it is empty.
 */
final class MatchLists {
    private static final int LONGEST_SEARCH = 12;

    private static final int EMPTY = -1;
    private static final int INDEXED = -2;

    private static final int NEXT = 0;
    private static final int SOURCE = 1;
    private static final int TAG = 2;
    private static final int HANDLE = 3;

    private final IntRecords links = new IntRecords(4);

    /** By rank: the newest link, whose next is the oldest; or EMPTY or INDEXED. */
    private final int[] newest;

    private SourceIndex[] indexes = {};

    MatchLists(int ranks) {
        newest = new int[ranks];
        Arrays.fill(newest, EMPTY);
    }

    void add(int rank, int source, int tag, int handle) {
        int last = newest[rank];
        if (last == INDEXED) {
            indexes[rank].add(source, tag, handle);
            return;
        }
        int link = links.allocate();
        links.set(link, SOURCE, source);
        links.set(link, TAG, tag);
        links.set(link, HANDLE, handle);
        if (last == EMPTY) {
            links.set(link, NEXT, link);
        } else {
            links.set(link, NEXT, links.get(last, NEXT));
            links.set(last, NEXT, link);
        }
        newest[rank] = link;
    }

    /** Removes the oldest envelope that fits and returns its handle, or NONE. */
    int take(int rank, int source, int tag) {
        int last = newest[rank];
        if (last == EMPTY) {
            return NONE;
        }
        if (last == INDEXED) {
            return takeIndexed(rank, source, tag);
        }
        int previous = last;
        for (int searched = 0; searched < LONGEST_SEARCH; searched++) {
            int link = links.get(previous, NEXT);
            if (fits(links.get(link, SOURCE), source) && fits(links.get(link, TAG), tag)) {
                links.set(previous, NEXT, links.get(link, NEXT));
                if (link == last) {
                    newest[rank] = previous == link ? EMPTY : previous;
                }
                links.free(link);
                return links.get(link, HANDLE);
            }
            if (link == last) {
                return NONE;
            }
            previous = link;
        }
        moveToIndex(rank);
        return takeIndexed(rank, source, tag);
    }

    int[] handles(int rank) {
        int last = newest[rank];
        if (last == INDEXED) {
            return indexes[rank].handles();
        }
        return last == EMPTY
                ? new int[0]
                : IntStream.iterate(
                                links.get(last, NEXT),
                                link -> link != EMPTY,
                                link -> link == last ? EMPTY : links.get(link, NEXT))
                        .map(link -> links.get(link, HANDLE))
                        .toArray();
    }

    private int takeIndexed(int rank, int source, int tag) {
        SourceIndex index = indexes[rank];
        int handle = index.take(source, tag);
        if (index.isEmpty()) {
            newest[rank] = EMPTY;
            Arrays.fill(indexes, rank, rank + 1, null);
        }
        return handle;
    }

    private void moveToIndex(int rank) {
        int last = newest[rank];
        int length = 1;
        for (int link = links.get(last, NEXT); link != last; link = links.get(link, NEXT)) {
            length++;
        }
        SourceIndex index = new SourceIndex(length);
        for (int i = 0, link = links.get(last, NEXT); i < length; i++) {
            int next = links.get(link, NEXT);
            index.add(links.get(link, SOURCE), links.get(link, TAG), links.get(link, HANDLE));
            links.free(link);
            link = next;
        }
        if (indexes.length == 0) {
            indexes = new SourceIndex[newest.length];
        }
        indexes[rank] = index;
        newest[rank] = INDEXED;
    }
}
