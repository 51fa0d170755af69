package org.collsim.rules.outline;

/**
 * A number as a person reads it.
 *
 * @param name the word, if it is an algorithm's name that stands where a number should
 */
record Value(long meant, int from, int to, String name) {
    Value(long meant, int from, int to) {
        this(meant, from, to, "");
    }

    Edit replaceWith(long number) {
        return new Edit(from, to, Long.toString(number));
    }
}
