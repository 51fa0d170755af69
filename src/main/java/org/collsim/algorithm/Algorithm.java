package org.collsim.algorithm;

/** One algorithm, written as what one rank does. Its preconditions and fallbacks are in the catalogue, and hold here. */
public interface Algorithm {
    void run(Rank rank, Invocation call);

    /** The messages of all ranks together, without expanding them: at most this many, and seldom far fewer. */
    long messages(Invocation call);
}
