package org.collsim.sim.goal;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.BitSet;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.io.text.Words;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.match.Matcher;

/** Reads the text form of GOAL, for ranks with one processor and one NIC. */
final class GoalReader {
    private static final long NUM_RANKS = GoalScanner.code("num_ranks");
    private static final long RANK = GoalScanner.code("rank");
    private static final long OPEN = GoalScanner.code("{");
    private static final long CLOSE = GoalScanner.code("}");
    private static final long COLON = GoalScanner.code(":");
    private static final long ZERO = GoalScanner.code("0");
    private static final long REQUIRES = GoalScanner.code("requires");
    private static final long IREQUIRES = GoalScanner.code("irequires");
    private static final long SEND = GoalScanner.code("send");
    private static final long RECV = GoalScanner.code("recv");
    private static final long CALC = GoalScanner.code("calc");
    private static final long TO = GoalScanner.code("to");
    private static final long FROM = GoalScanner.code("from");
    private static final long TAG = GoalScanner.code("tag");
    private static final long CPU = GoalScanner.code("cpu");
    private static final long NIC = GoalScanner.code("nic");

    private final GoalScanner words;
    private final Schedule schedule;

    private GoalReader(GoalScanner words) throws IOException {
        this.words = words;
        words.expect(NUM_RANKS);
        schedule = new Schedule((int) words.number("a number of ranks", 1, Simulator.MAX_RANKS));
    }

    static Schedule read(Path file) {
        try (Reader in = InputFiles.reader(InputFiles.open(file))) {
            return read(file.toString(), in);
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    static Schedule read(String file, Reader in) throws IOException {
        return new GoalReader(new GoalScanner(file, in)).blocks();
    }

    private Schedule blocks() throws IOException {
        BitSet seen = new BitSet();
        int usualLabels = 0;
        while (!words.atEnd()) {
            words.expect(RANK);
            int rank = rank(0);
            if (seen.get(rank)) {
                throw words.error("rank " + rank + " has a block already");
            }
            seen.set(rank);
            words.expect(OPEN);
            OperationLabels labels = new OperationLabels(usualLabels);
            while (!words.accept(CLOSE)) {
                statement(rank, labels);
            }
            usualLabels = labels.size();
            words.forgetLabels();
        }
        // Also what tells a file that was cut off between two blocks from a whole one.
        if (seen.nextClearBit(0) < schedule.ranks()) {
            throw words.error("rank " + seen.nextClearBit(0) + " has no block, but num_ranks is " + schedule.ranks());
        }
        return schedule;
    }

    private void statement(int rank, OperationLabels labels) throws IOException {
        long first = words.label();
        if (words.accept(COLON)) {
            if (!labels.add(first, operation(rank, kind()))) {
                throw words.error("the label " + Words.printable(words.text(first)) + " is used twice in rank " + rank);
            }
        } else if (words.accept(REQUIRES)) {
            schedule.require(find(first, labels), find(words.label(), labels), false);
        } else if (words.accept(IREQUIRES)) {
            schedule.require(find(first, labels), find(words.label(), labels), true);
        } else {
            switch (words.text(first)) {
                case "send" -> operation(rank, Schedule.SEND);
                case "recv" -> operation(rank, Schedule.RECV);
                case "calc" -> operation(rank, Schedule.CALC);
                default ->
                    throw words.error(
                            "expected ':', requires or irequires after " + Words.printable(words.text(first)));
            }
        }
    }

    private int kind() throws IOException {
        if (words.accept(SEND)) {
            return Schedule.SEND;
        }
        if (words.accept(RECV)) {
            return Schedule.RECV;
        }
        if (words.accept(CALC)) {
            return Schedule.CALC;
        }
        throw words.expected("send, recv or calc");
    }

    private int operation(int rank, int kind) throws IOException {
        long amount = kind == Schedule.CALC ? words.number("a time", 0, Long.MAX_VALUE) : words.bytes();
        int peer = 0;
        int tag = 0;
        if (kind != Schedule.CALC) {
            int least = kind == Schedule.SEND ? 0 : Matcher.ANY;
            words.expect(kind == Schedule.SEND ? TO : FROM);
            peer = rank(least);
            tag = words.accept(TAG) ? (int) words.number("a tag", least, Integer.MAX_VALUE) : 0;
        }
        while (words.accept(CPU) || words.accept(NIC)) {
            if (!words.accept(ZERO)) {
                throw words.error("only cpu 0 and nic 0 are modelled");
            }
        }
        return schedule.add(rank, kind, amount, peer, tag);
    }

    private int rank(int least) throws IOException {
        return (int) words.number("a rank", least, schedule.ranks() - 1);
    }

    private int find(long label, OperationLabels labels) {
        int operation = labels.get(label);
        if (operation == OperationLabels.NONE) {
            throw words.error("no earlier operation of this rank has the label " + Words.printable(words.text(label)));
        }
        return operation;
    }
}
