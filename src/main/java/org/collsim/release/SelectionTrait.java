package org.collsim.release;

/** How releases differ in reading rule files and parameters, and in choosing an algorithm. */
public enum SelectionTrait implements Trait {
    /** Allgather 2 is a k-ary Bruck, whose radix is the fanout. */
    BRUCK_TAKES_RADIX("6.0-"),
    /** The enumerator of reduce_scatter 2 is spelt recursive_halfing. */
    HALVING_MISSPELT("3.1");

    private final Versions versions;

    SelectionTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
