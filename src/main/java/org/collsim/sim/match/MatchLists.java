package org.collsim.sim.match;

import static org.collsim.sim.match.Matcher.NONE;
import static org.collsim.sim.match.Matcher.fits;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One list of envelopes for each rank, oldest first. Nearly always the wanted one is at or near the front, so the first
 * two lie in a flat array and the rest in a ring of pooled links. When a search runs long, the rest moves into a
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
    private static final int SECOND = WIDTH;
    private static final int FRONT = 2 * WIDTH;

    private final IntRecords links = new IntRecords(WIDTH);

    /**
     * By rank, the fields of two links: envelopes older than the rest, unless their handle is NONE, which the first's is
     * only if the second's is. The first's NEXT is the newest of the rest, which leads to their oldest, or EMPTY or INDEXED.
     */
    private int[] fronts;

    private SourceIndex[] indexes = {};

    MatchLists(int ranks) {
        fronts = new int[FRONT * ranks];
        Arrays.fill(fronts, EMPTY); // which is also NONE
    }

    void serve(int ranks) {
        int old = fronts.length;
        if (FRONT * ranks > old) {
            fronts = Arrays.copyOf(fronts, FRONT * (ranks + ranks / 2));
            Arrays.fill(fronts, old, fronts.length, EMPTY);
        }
    }

    boolean isEmpty(int rank) {
        return fronts[FRONT * rank + HANDLE] == NONE && fronts[FRONT * rank + NEXT] == EMPTY;
    }

    int touch(int rank) {
        return fronts[FRONT * rank + HANDLE];
    }

    void add(int rank, int source, int tag, int handle) {
        int first = FRONT * rank;
        if (fronts[first + SECOND + HANDLE] == NONE && fronts[first + NEXT] == EMPTY) {
            int slot = fronts[first + HANDLE] == NONE ? first : first + SECOND;
            fronts[slot + SOURCE] = source;
            fronts[slot + TAG] = tag;
            fronts[slot + HANDLE] = handle;
        } else {
            addToRest(rank, source, tag, handle);
        }
    }

    private void addToRest(int rank, int source, int tag, int handle) {
        int last = fronts[FRONT * rank + NEXT];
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
        fronts[FRONT * rank + NEXT] = link;
    }

    /** Removes the oldest envelope that fits and returns its handle, or NONE. */
    int take(int rank, int source, int tag) {
        int first = FRONT * rank;
        int second = first + SECOND;
        int handle = fronts[first + HANDLE];
        if (handle != NONE) {
            int following = fronts[second + HANDLE];
            if (fitsAt(fronts, first, source, tag)) {
                fronts[first + SOURCE] = fronts[second + SOURCE];
                fronts[first + TAG] = fronts[second + TAG];
                fronts[first + HANDLE] = following;
                fronts[second + HANDLE] = NONE;
                return handle;
            }
            if (following != NONE && fitsAt(fronts, second, source, tag)) {
                fronts[second + HANDLE] = NONE;
                return following;
            }
        }
        return fronts[first + NEXT] == EMPTY ? NONE : takeFromRest(rank, source, tag);
    }

    private static boolean fitsAt(int[] records, int at, int source, int tag) {
        return fits(records[at + SOURCE], source) && fits(records[at + TAG], tag);
    }

    private int takeFromRest(int rank, int source, int tag) {
        int last = fronts[FRONT * rank + NEXT];
        if (last == INDEXED) {
            return takeIndexed(rank, source, tag);
        }
        int previous = last;
        int link = links.get(last, NEXT);
        for (int searched = 0; searched < LONGEST_SEARCH; searched++) {
            int[] page = links.page(link);
            int at = links.offset(link);
            if (fitsAt(page, at, source, tag)) {
                links.set(previous, NEXT, page[at + NEXT]);
                if (link == last) {
                    fronts[FRONT * rank + NEXT] = previous == link ? EMPTY : previous;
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
        IntStream front = IntStream.of(fronts[FRONT * rank + HANDLE], fronts[FRONT * rank + SECOND + HANDLE]);
        return IntStream.concat(front.filter(handle -> handle != NONE), IntStream.of(restHandles(rank)))
                .toArray();
    }

    private int[] restHandles(int rank) {
        int last = fronts[FRONT * rank + NEXT];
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
            fronts[FRONT * rank + NEXT] = EMPTY;
            Arrays.fill(indexes, rank, rank + 1, null);
        }
        return handle;
    }

    private void moveToIndex(int rank) {
        int last = fronts[FRONT * rank + NEXT];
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
        if (rank >= indexes.length) {
            indexes = Arrays.copyOf(indexes, fronts.length / FRONT);
        }
        indexes[rank] = index;
        fronts[FRONT * rank + NEXT] = INDEXED;
    }
}
