package org.collsim.sim.match;

import java.util.Arrays;

/**
 * A pool of records of a few ints each, named by numbers from 0. It grows a page at a time, so it never holds two copies
 * of itself. Freed records are reused page by page, which keeps a long list of them together in memory.
 */
public final class IntRecords {
    private static final int PAGE_BITS = 9;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    private static final int END = -1;

    /** A page begins with its first free record, and the next page that has any. */
    private static final int FIRST_FREE = 0;

    private static final int NEXT_PAGE = 1;
    private static final int HEADER = 2;

    private final int width;
    private int[][] pages = new int[4][];
    private int created;
    private int pageWithRoom = END;

    /** A pool whose records have the fields 0 to {@code width - 1}. */
    public IntRecords(int width) {
        this.width = width;
    }

    /** A record whose fields hold anything. */
    public int allocate() {
        if (pageWithRoom != END) {
            int[] page = pages[pageWithRoom];
            int record = page[FIRST_FREE];
            page[FIRST_FREE] = page[offset(record)];
            if (page[FIRST_FREE] == END) {
                pageWithRoom = page[NEXT_PAGE];
            }
            return record;
        }
        if ((created & PAGE_MASK) == 0) {
            addPage();
        }
        return created++;
    }

    /** Gives a record back, which overwrites its field 0. */
    public void free(int record) {
        int[] page = page(record);
        if (page[FIRST_FREE] == END) {
            page[NEXT_PAGE] = pageWithRoom;
            pageWithRoom = record >>> PAGE_BITS;
        }
        page[offset(record)] = page[FIRST_FREE];
        page[FIRST_FREE] = record;
    }

    /** The array that holds a record, from its {@link #offset}: quicker than the accessors for several fields. */
    int[] page(int record) {
        return pages[record >>> PAGE_BITS];
    }

    int offset(int record) {
        return HEADER + (record & PAGE_MASK) * width;
    }

    public int get(int record, int field) {
        return page(record)[offset(record) + field];
    }

    public void set(int record, int field, int value) {
        page(record)[offset(record) + field] = value;
    }

    /** Sets a field and returns what it held. */
    int replace(int record, int field, int value) {
        int[] page = page(record);
        int old = page[offset(record) + field];
        page[offset(record) + field] = value;
        return old;
    }

    /** The long that {@code field} and the field after it hold. */
    public long getLong(int record, int field) {
        return (long) get(record, field) << 32 | Integer.toUnsignedLong(get(record, field + 1));
    }

    public void setLong(int record, int field, long value) {
        set(record, field, (int) (value >>> 32));
        set(record, field + 1, (int) value);
    }

    private void addPage() {
        int page = created >>> PAGE_BITS;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        pages[page] = new int[HEADER + (width << PAGE_BITS)];
        pages[page][FIRST_FREE] = END;
    }
}
