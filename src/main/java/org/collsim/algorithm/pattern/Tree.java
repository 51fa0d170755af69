package org.collsim.algorithm.pattern;

import java.util.Arrays;
import org.collsim.algorithm.Rank;

/** One rank's place in a tree: its parent, and its children in the order Open MPI lists them. */
public final class Tree {
    private static final int MAX_CHAINS = 32;
    private static final int[] NO_CHILDREN = {};

    private final int parent;
    private final int[] children;

    private Tree(int parent, int[] children) {
        this.parent = parent;
        this.children = children;
    }

    /** Takes places counted from the root, of which those past the last rank are dropped; they must come last. */
    private static Tree rooted(Rank rank, int root, int parentPlace, int... childPlaces) {
        int size = rank.size();
        int found = 0;
        for (; found < childPlaces.length && childPlaces[found] < size; found++) {
            childPlaces[found] = (childPlaces[found] + root) % size;
        }
        return new Tree(
                rank.id() == root ? -1 : (parentPlace + root) % size,
                found == 0
                        ? NO_CHILDREN
                        : found == childPlaces.length ? childPlaces : Arrays.copyOf(childPlaces, found));
    }

    /** The other ranks in that many chains below the root, of which Open MPI allows 1 to 32. */
    public static Tree chains(Rank rank, int root, int fanout) {
        int others = rank.size() - 1;
        int chains = Math.max(1, Math.min(fanout, Math.min(MAX_CHAINS, others)));
        int length = others / chains;
        int longer = others % chains;
        int place = rank.behind(root);
        if (place == 0) {
            int[] heads = new int[chains];
            Arrays.setAll(heads, chain -> 1 + chain * length + Math.min(chain, longer));
            return rooted(rank, root, 0, heads);
        }
        int pastLonger = place - 1 - longer * (length + 1);
        int ownLength = pastLonger < 0 ? length + 1 : length;
        int link = (pastLonger < 0 ? place - 1 : pastLonger) % ownLength;
        return rooted(rank, root, link == 0 ? 0 : place - 1, link == ownLength - 1 ? rank.size() : place + 1);
    }

    /** Level by level, where a level lists all left children and then all right ones: 0; 1 2; 3 4 5 6 below 1 2 1 2. */
    public static Tree binary(Rank rank, int root) {
        int place = rank.behind(root);
        int width = Integer.highestOneBit(place + 1);
        boolean isLeft = place - width / 2 < width - 1;
        return rooted(rank, root, isLeft ? place - width / 2 : place - width, place + width, place + 2 * width);
    }

    /** A parent is its child without the highest bit, so the first child has the largest subtree. */
    public static Tree binomial(Rank rank, int root) {
        int place = rank.behind(root);
        int top = Integer.highestOneBit(place);
        return rooted(rank, root, place - top, atDoublingDistances(place, Math.max(1, 2 * top), rank.size() - place));
    }

    /** A parent is its child without the lowest bit, so every subtree is a run of places. */
    public static Tree inOrderBinomial(Rank rank, int root) {
        int place = rank.behind(root);
        return rooted(
                rank, root, place & (place - 1), atDoublingDistances(place, 1, inOrderSubtree(place, rank.size())));
    }

    /** The ranks in the subtree of that place in {@link #inOrderBinomial}, itself included. */
    public static int inOrderSubtree(int place, int size) {
        return place == 0 ? size : Math.min(Integer.lowestOneBit(place), size - place);
    }

    private static int[] atDoublingDistances(int place, int first, int limit) {
        int[] places = new int[Math.max(0, Powers.doublings(limit) - Integer.numberOfTrailingZeros(first))];
        for (int i = 0; i < places.length; i++) {
            places[i] = place + (first << i);
        }
        return places;
    }

    /** A parent is its child without the lowest digit that is not 0. Children with larger subtrees come first. */
    public static Tree knomial(Rank rank, int root, int radix) {
        int place = rank.behind(root);
        int size = rank.size();
        long digit = 1;
        while (digit < size && place % (digit * radix) == 0) {
            digit *= radix;
        }
        int below = (int) Math.min(digit, size - place);
        int[] children = new int[(int) Math.min(below - 1, (radix - 1L) * Powers.levels(radix, below))];
        Arrays.fill(children, size);
        int found = 0;
        for (long stride = digit / radix; stride > 0; stride /= radix) {
            for (long distance = stride; distance < Math.min(below, stride * radix); distance += stride) {
                children[found++] = place + (int) distance;
            }
        }
        return rooted(rank, root, place == 0 ? 0 : (int) (place - place % (digit * radix)), children);
    }

    /** The last rank of a run is the parent of the last ranks of its upper and its lower half. */
    public static Tree inOrderBinary(Rank rank) {
        int me = rank.id();
        int first = 0;
        int last = rank.size() - 1;
        int above = -1;
        while (last != me) {
            int upperFirst = first + (last - first + 1) / 2;
            above = last;
            last = me < upperFirst ? upperFirst - 1 : last - 1;
            first = me < upperFirst ? first : upperFirst;
        }
        int run = last - first + 1;
        return new Tree(
                above,
                run == 1 ? NO_CHILDREN : run == 2 ? new int[] {me - 1} : new int[] {me - 1, first + run / 2 - 1});
    }

    public boolean isRoot() {
        return parent < 0;
    }

    public boolean isLeaf() {
        return children.length == 0;
    }

    public int parent() {
        return parent;
    }

    public int children() {
        return children.length;
    }

    public int child(int index) {
        return children[index];
    }
}
