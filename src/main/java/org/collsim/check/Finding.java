package org.collsim.check;

import java.util.List;
import java.util.Optional;

/**
 * One thing that is wrong, with its consequence and its remedy.
 *
 * @param otherLines the lines of the same file where it recurs, ascending
 */
public record Finding(
        Code code,
        Severity severity,
        Place place,
        String message,
        String remedy,
        Optional<Witness> witness,
        List<Integer> otherLines) {

    public Finding {
        otherLines = List.copyOf(otherLines);
    }

    public int line() {
        return place.line();
    }

    /** As a compiler would put it, on one line. */
    @Override
    public String toString() {
        return place + ": " + severity + ": " + message + " [" + code + "]";
    }
}
