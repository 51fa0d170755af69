package org.collsim.sim.match;

import java.util.Arrays;

/**
 * A pool of records of a few ints each, named by numbers from 0. Freed records are reused first, while they are still
 * in the cache. It grows a page at a time, so it is cheap to create and never holds two copies of itself.
 */
public final class IntRecords {
    private static final int PAGE_BITS = 9;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    private static final int END = -1;

    private final int width;
    private int[][] pages = new int[4][];
    private int created;
    private int firstFree = END;

    /** A pool whose records have the fields 0 to {@code width - 1}. */
    public IntRecords(int width) {
        this.width = width;
    }

    /** A record whose fields hold anything. */
    public int allocate() {
        int record = firstFree;
        if (record != END) {
            firstFree = get(record, 0);
            return record;
        }
        if ((created & PAGE_MASK) == 0) {
            addPage();
        }
        return created++;
    }

    /** Gives a record back, which overwrites its field 0. */
    public void free(int record) {
        set(record, 0, firstFree);
        firstFree = record;
    }

    /** The array that holds a record, from its {@link #offset}: quicker than the accessors for several fields. */
    int[] page(int record) {
        return pages[record >>> PAGE_BITS];
    }

    int offset(int record) {
        return (record & PAGE_MASK) * width;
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
        pages[page] = new int[width << PAGE_BITS];
    }
}
