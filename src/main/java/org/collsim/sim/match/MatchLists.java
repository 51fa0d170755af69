package org.collsim.sim.match;

import static org.collsim.sim.match.Matcher.NONE;
import static org.collsim.sim.match.Matcher.fits;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One list of envelopes for each rank, oldest first. Nearly always the wanted one is at or near the front, so the front
 * lies in a flat array and the rest in a ring of pooled links. When a search runs long, the rest moves into a
 * {@link SourceIndex} until that is empty.
 */
final class MatchLists {
    private static final int LONGEST_SEARCH = 12;

    private static final int EMPTY = -1;
    private static final int INDEXED = -2;

    private static final int NEXT = 0;
    private static final int SOURCE = 1;
    private static final int TAG = 2;
    private static final int HANDLE = 3;
    private static final int WIDTH = 4;

    private final IntRecords links = new IntRecords(WIDTH);

    /**
     * By rank, the fields of a link: an envelope older than the rest, unless its handle is NONE; and as NEXT the newest
     * of the rest, whose next is their oldest, or EMPTY or INDEXED.
     */
    private final int[] fronts;

    private SourceIndex[] indexes = {};

    MatchLists(int ranks) {
        fronts = new int[WIDTH * ranks];
        Arrays.fill(fronts, EMPTY); // which is also NONE
    }

    void add(int rank, int source, int tag, int handle) {
        int front = WIDTH * rank;
        if (fronts[front + HANDLE] == NONE && fronts[front + NEXT] == EMPTY) {
            fronts[front + SOURCE] = source;
            fronts[front + TAG] = tag;
            fronts[front + HANDLE] = handle;
        } else {
            addToRest(rank, source, tag, handle);
        }
    }

    private void addToRest(int rank, int source, int tag, int handle) {
        int last = fronts[WIDTH * rank + NEXT];
        if (last == INDEXED) {
            indexes[rank].add(source, tag, handle);
            return;
        }
        int link = links.allocate();
        int[] page = links.page(link);
        int at = links.offset(link);
        page[at + SOURCE] = source;
        page[at + TAG] = tag;
        page[at + HANDLE] = handle;
        page[at + NEXT] = last == EMPTY ? link : links.replace(last, NEXT, link);
        fronts[WIDTH * rank + NEXT] = link;
    }

    /** Removes the oldest envelope that fits and returns its handle, or NONE. */
    int take(int rank, int source, int tag) {
        int front = WIDTH * rank;
        int handle = fronts[front + HANDLE];
        if (handle != NONE && fits(fronts[front + SOURCE], source) && fits(fronts[front + TAG], tag)) {
            fronts[front + HANDLE] = NONE;
            return handle;
        }
        return fronts[front + NEXT] == EMPTY ? NONE : takeFromRest(rank, source, tag);
    }

    private int takeFromRest(int rank, int source, int tag) {
        int last = fronts[WIDTH * rank + NEXT];
        if (last == INDEXED) {
            return takeIndexed(rank, source, tag);
        }
        int previous = last;
        int link = links.get(last, NEXT);
        for (int searched = 0; searched < LONGEST_SEARCH; searched++) {
            int[] page = links.page(link);
            int at = links.offset(link);
            if (fits(page[at + SOURCE], source) && fits(page[at + TAG], tag)) {
                links.set(previous, NEXT, page[at + NEXT]);
                if (link == last) {
                    fronts[WIDTH * rank + NEXT] = previous == link ? EMPTY : previous;
                }
                links.free(link);
                return page[at + HANDLE];
            }
            if (link == last) {
                return NONE;
            }
            previous = link;
            link = page[at + NEXT];
        }
        moveToIndex(rank);
        return takeIndexed(rank, source, tag);
    }

    int[] handles(int rank) {
        int front = fronts[WIDTH * rank + HANDLE];
        return front == NONE
                ? restHandles(rank)
                : IntStream.concat(IntStream.of(front), IntStream.of(restHandles(rank)))
                        .toArray();
    }

    private int[] restHandles(int rank) {
        int last = fronts[WIDTH * rank + NEXT];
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
            fronts[WIDTH * rank + NEXT] = EMPTY;
            Arrays.fill(indexes, rank, rank + 1, null);
        }
        return handle;
    }

    private void moveToIndex(int rank) {
        int last = fronts[WIDTH * rank + NEXT];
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
            indexes = new SourceIndex[fronts.length / WIDTH];
        }
        indexes[rank] = index;
        fronts[WIDTH * rank + NEXT] = INDEXED;
    }
}
