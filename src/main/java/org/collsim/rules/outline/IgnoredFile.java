package org.collsim.rules.outline;

import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.Optional;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Mistake;
import org.collsim.rules.Partition;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.Matching;

/** Finds the files that load, were meant to choose algorithms, and choose none. */
public final class IgnoredFile {
    private IgnoredFile() {}

    /**
     * Why no rule of a loaded file takes effect, in one line that does not name the file. Empty if one does, if the file
     * is dropped, or if it plainly asks for the default everywhere. It stops at the first live rule, so it is cheap.
     */
    public static Optional<String> reason(RuleFile file) {
        if (!file.loads() || hasLiveRule(file)) {
            return Optional.empty();
        }
        Outline outline = Outline.of(file);
        Optional<String> misread = outline.mistakes().stream()
                .filter(Mistake::losesRules)
                .map(mistake -> at(file, mistake.offset(), mistake.message()))
                .findFirst();
        boolean meantMore = outline.meant().filter(IgnoredFile::namesAlgorithm).isPresent()
                || outline.mistakes().stream().anyMatch(mistake -> mistake.fix().isEmpty());
        return misread.filter(_ -> meantMore)
                .or(() -> file.slips().stream().findFirst().map(slip -> at(file, slip.offset(), slip.message())))
                .or(() -> Optional.of("no call on Open MPI " + file.release() + " reaches one that names an algorithm")
                        .filter(_ -> namesAlgorithm(file)))
                .or(() -> file.rules()
                        .filter(rule -> rule.fanout() != 0 || rule.segmentBytes() != 0)
                        .findFirst()
                        .map(rule -> at(file, rule.offset(), "a fanout or segment size goes with algorithm 0")))
                .map(why -> "the file loads, but none of its rules takes effect: " + why);
    }

    private static String at(RuleFile file, int offset, String message) {
        return "at line " + file.text().line(offset) + ", " + message;
    }

    private static boolean namesAlgorithm(RuleFile file) {
        return file.rules().anyMatch(rule -> rule.algorithm() != 0);
    }

    private static boolean hasLiveRule(RuleFile file) {
        for (Collective collective : Collective.values()) {
            Section section = file.section(collective).orElse(null);
            if (section == null) {
                continue;
            }
            boolean looksUpZero = collective == BARRIER || collective == ALLTOALLV;
            for (Distribution actual : Distribution.values()) {
                // Tuned serves no communicator of one rank.
                if (Matching.blocks(file, section, actual)
                        .entries(2, Long.MAX_VALUE)
                        .anyMatch(index -> index != Partition.NO_ENTRY
                                && hasLiveRule(file, section.blocks().get(index), looksUpZero))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean hasLiveRule(RuleFile file, Block block, boolean looksUpZero) {
        return Matching.rules(file, block)
                .entries(0, looksUpZero ? 0 : Long.MAX_VALUE)
                .anyMatch(index ->
                        index != Partition.NO_ENTRY && block.rules().get(index).algorithm() != 0);
    }
}
