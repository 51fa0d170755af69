package org.collsim.release;

/** Something that is true of some releases only. Each layer keeps its traits as one table, in an enum. */
public interface Trait {
    Versions versions();
}
