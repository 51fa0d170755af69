package org.collsim.catalogue;

/**
 * One algorithm handing a call to another, without a word.
 *
 * @param condition why, as a clause such as {@code the number of ranks is odd}
 */
public record Fallback(Choice from, Choice to, String condition) {}
