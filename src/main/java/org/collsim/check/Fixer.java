package org.collsim.check;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.collsim.release.Release;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.HanOutline;
import org.collsim.rules.outline.Mistake;
import org.collsim.rules.outline.Outline;
import org.collsim.rules.syntax.Edit;

/** Mends what has one clear meaning in tuned's classic file or in han's, and leaves every other byte as it is. */
public final class Fixer {
    /** Mending one thing uncovers the next: the encoding, then the numbers, the counts and two_proc. */
    private static final int MAX_PASSES = 8;

    private static final int CONTEXT_LINES = 2;
    private static final int HEADER_LINES = 2;

    private record Pass(boolean loads, List<Mistake> mistakes, Supplier<List<Edit>> onceSound) {}

    private Fixer() {}

    /** The mended text; the same bytes if there is nothing to mend, or if Open MPI would still misread it. */
    public static RuleText fix(RuleText text, Release release) {
        return settle(text, current -> {
            RuleFile file = RuleFile.read(current, release);
            return new Pass(file.loads(), Outline.of(file).mistakes(), () -> TwoProcFix.edits(file));
        });
    }

    /** The same for han's file. */
    public static RuleText fixHan(RuleText text, Release release) {
        return settle(text, current -> {
            HanFile file = HanFile.read(current, release);
            return new Pass(file.loads(), HanOutline.of(file).mistakes(), List::of);
        });
    }

    private static RuleText settle(RuleText text, Function<RuleText, Pass> reader) {
        RuleText current = text;
        for (int passes = 0; passes < MAX_PASSES; passes++) {
            Pass pass = reader.apply(current);
            List<Edit> edits = new ArrayList<>();
            boolean sound = pass.loads;
            for (Mistake mistake : pass.mistakes) {
                edits.addAll(mistake.fix());
                sound &= !mistake.kind().derails();
            }
            if (edits.isEmpty() && sound) {
                edits.addAll(pass.onceSound.get());
            }
            if (edits.isEmpty()) {
                // Half a repair could make a dropped file load, with rules that nobody meant.
                return sound ? current : text;
            }
            current = Edit.apply(current, edits);
        }
        return text; // it does not settle, so the meaning is not clear after all
    }

    /** A unified diff; no lines if the texts are the same. */
    public static List<String> diff(RuleText before, RuleText after, String newName) {
        List<String> old = before.toString().lines().toList();
        List<String> mended = after.toString().lines().toList();
        List<String> lines = new ArrayList<>(UnifiedDiffUtils.generateUnifiedDiff(
                before.name(),
                newName,
                old,
                DiffUtils.diff(old, mended, new MyersDiffWithLinearSpace<>()),
                CONTEXT_LINES));
        // The algorithm that copes with large files puts new lines before the old ones, and people expect the reverse.
        for (int start = HEADER_LINES, end = start; start < lines.size(); start = ++end) {
            while (end < lines.size() && "+-".indexOf(lines.get(end).charAt(0)) >= 0) {
                end++;
            }
            lines.subList(start, end).sort(Comparator.comparing(line -> line.startsWith("+")));
        }
        return lines;
    }
}
