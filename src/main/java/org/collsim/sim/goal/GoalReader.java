package org.collsim.sim.goal;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.collsim.io.InputException;
import org.collsim.io.InputFiles;
import org.collsim.io.Words;
import org.collsim.sim.match.Matcher;
import org.collsim.sim.time.Simulator;

/** Reads the text form of GOAL, for ranks with one processor and one NIC. */
final class GoalReader {
    private final GoalScanner words;
    private final Schedule schedule;

    private GoalReader(GoalScanner words) throws IOException {
        this.words = words;
        words.expect("num_ranks");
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
            words.expect("rank");
            int rank = rank(0);
            if (seen.get(rank)) {
                throw words.error("rank " + rank + " has a block already");
            }
            seen.set(rank);
            words.expect("{");
            Map<String, Integer> labels = new HashMap<>(2 * usualLabels);
            while (!words.accept("}")) {
                statement(rank, labels);
            }
            usualLabels = labels.size();
        }
        // Also what tells a file that was cut off between two blocks from a whole one.
        if (seen.nextClearBit(0) < schedule.ranks()) {
            throw words.error("rank " + seen.nextClearBit(0) + " has no block, but num_ranks is " + schedule.ranks());
        }
        return schedule;
    }

    private void statement(int rank, Map<String, Integer> labels) throws IOException {
        String first = words.label();
        if (words.accept(":")) {
            if (labels.put(first, operation(rank, kind())) != null) {
                throw words.error("the label " + Words.printable(first) + " is used twice in rank " + rank);
            }
        } else if (words.accept("requires")) {
            schedule.require(find(first, labels), find(words.label(), labels), false);
        } else if (words.accept("irequires")) {
            schedule.require(find(first, labels), find(words.label(), labels), true);
        } else {
            switch (first) {
                case "send" -> operation(rank, Schedule.SEND);
                case "recv" -> operation(rank, Schedule.RECV);
                case "calc" -> operation(rank, Schedule.CALC);
                default -> throw words.error("expected ':', requires or irequires after " + Words.printable(first));
            }
        }
    }

    private int kind() throws IOException {
        if (words.accept("send")) {
            return Schedule.SEND;
        }
        if (words.accept("recv")) {
            return Schedule.RECV;
        }
        if (words.accept("calc")) {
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
            words.expect(kind == Schedule.SEND ? "to" : "from");
            peer = rank(least);
            tag = words.accept("tag") ? (int) words.number("a tag", least, Integer.MAX_VALUE) : 0;
        }
        while (words.accept("cpu") || words.accept("nic")) {
            if (!words.accept("0")) {
                throw words.error("only cpu 0 and nic 0 are modelled");
            }
        }
        return schedule.add(rank, kind, amount, peer, tag);
    }

    private int rank(int least) throws IOException {
        return (int) words.number("a rank", least, schedule.ranks() - 1);
    }

    private int find(String label, Map<String, Integer> labels) {
        Integer operation = labels.get(label);
        if (operation == null) {
            throw words.error("no earlier operation of this rank has the label " + Words.printable(label));
        }
        return operation;
    }
}
