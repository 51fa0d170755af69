package org.collsim.check;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.mca.Setting;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleText;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier.Trials;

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

    /**
     * What a finding points at.
     *
     * @param file a file's name, or words such as {@code --mca} if {@code line} is 0
     * @param line from 1; 0 if it is not in a file
     * @param column from 1, in characters
     * @param source the line's text, or the part of a long one around the column
     * @param caret the index in {@code source} of the column
     */
    public record Place(String file, int line, int column, String source, int caret) {
        private static final int BEFORE_BYTES = 60;
        private static final int SHOWN_BYTES = 110;

        /** Longer lines are not decoded to count their characters. */
        private static final int DECODED_BYTES = 4096;

        public static Place of(RuleText text, int offset) {
            if (text.length() == 0) {
                return new Place(text.name(), 1, 1, "", 0);
            }
            int line = text.line(offset);
            int start = text.lineStart(line);
            int end = text.lineEnd(line);
            int at = Math.min(offset, end);
            int from = at - start > BEFORE_BYTES ? at - BEFORE_BYTES / 2 : start;
            int column = 1
                    + (at - start > DECODED_BYTES
                            ? at - start
                            : text.slice(start, at).length());
            return new Place(
                    text.name(),
                    line,
                    column,
                    text.slice(from, Math.min(end, from + SHOWN_BYTES)),
                    text.slice(from, at).length());
        }

        public static Place of(Setting setting) {
            return new Place(
                    setting.file().isEmpty() ? setting.source().toString() : setting.file(),
                    setting.line(),
                    1,
                    setting.name() + " = " + setting.value(),
                    0);
        }

        @Override
        public String toString() {
            return line == 0 ? file : file + ":" + line + ":" + column;
        }
    }

    /**
     * The smallest call that shows a finding, with the configuration as it is.
     *
     * @param executed whether collsim ran the call's messages to confirm it; a very large one rests on the catalogue
     */
    public record Witness(Call call, Outcome outcome, boolean executed) {
        /** Empty if the call does not fail. */
        public static Optional<Witness> of(Selector selector, CallTree tree) {
            boolean showable =
                    tree.failure().filter(CallFailure::eludesExecution).isEmpty();
            Optional<Verdict> run = showable ? Trials.run(selector, tree) : Optional.empty();
            return run
                    .map(verdict -> Set.of(verdict.outcome()))
                    .orElseGet(() -> tree.failure().map(CallFailure::outcomes).orElse(Set.of()))
                    .stream()
                    .filter(Outcome::isFailure)
                    .findFirst()
                    .map(outcome -> new Witness(tree.call(), outcome, run.isPresent()));
        }
    }
}
