package org.collsim.check.search;

import static java.util.Comparator.comparing;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.collsim.check.Fix;
import org.collsim.check.map.Scope;
import org.collsim.check.safety.Safety;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.rules.Edit;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.HanOutline;
import org.collsim.rules.outline.Outline;
import org.collsim.select.Configuration;

/** Fixes what has one clear meaning in tuned's classic file or in han's, and leaves every other byte as it is. */
public final class Fixer {
    /** Fixing one thing uncovers the next: the encoding, then the numbers, the counts and two_proc. */
    private static final int MAX_PASSES = 8;

    private static final int CONTEXT_LINES = 2;
    private static final int HEADER_LINES = 2;

    private record Pass(boolean loads, List<Mistake> mistakes, Supplier<List<Edit>> onceValid) {}

    private Fixer() {}

    /** The fixed text; the same bytes if there is nothing to fix, or if Open MPI would still misread it. */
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
            boolean valid = pass.loads;
            for (Mistake mistake : pass.mistakes) {
                edits.addAll(mistake.fix());
                valid &= !mistake.kind().derails();
            }
            if (edits.isEmpty() && valid) {
                edits.addAll(pass.onceValid.get());
            }
            if (edits.isEmpty()) {
                // Half a repair could make a dropped file load, with rules that nobody meant.
                return valid ? current : text;
            }
            current = Edit.apply(current, edits);
        }
        return text; // it does not settle, so the meaning is not clear after all
    }

    /** A unified diff; no lines if the texts are the same. */
    public static List<String> diff(RuleText before, RuleText after, String newName) {
        List<String> old = before.toString().lines().toList();
        List<String> fixed = after.toString().lines().toList();
        List<String> lines = new ArrayList<>(UnifiedDiffUtils.generateUnifiedDiff(
                before.name(),
                newName,
                old,
                DiffUtils.diff(old, fixed, new MyersDiffWithLinearSpace<>()),
                CONTEXT_LINES));
        // The algorithm that copes with large files puts new lines before the old ones, and people expect the reverse.
        for (int start = HEADER_LINES, end = start; start < lines.size(); start = ++end) {
            while (end < lines.size() && "+-".indexOf(lines.get(end).charAt(0)) >= 0) {
                end++;
            }
            lines.subList(start, end).sort(comparing(line -> line.startsWith("+")));
        }
        return lines;
    }

    /** Fixes tuned's file of a configuration, or han's; with {@code perRankSizes} also thresholds that were meant for one rank's block. */
    public static Fix fix(Configuration configuration, boolean ofHan, boolean perRankSizes, Scope scope) {
        RuleText before = (ofHan
                        ? configuration.hanRules().map(HanFile::text)
                        : configuration.rules().map(RuleFile::text))
                .orElseThrow(() -> new InputException("there is no rule file to fix"));
        (ofHan
                        ? configuration.hanRules().flatMap(HanFile::rejection)
                        : configuration.rules().flatMap(RuleFile::rejection))
                .filter(why -> why.cause() == Rejection.Cause.UNREADABLE)
                .ifPresent(why -> {
                    throw new InputException(before.name() + ": " + why.message());
                });
        Release release = configuration.release();
        RuleText after = ofHan ? fixHan(before, release) : fix(before, release);
        after = perRankSizes && !ofHan ? PerRankFix.apply(RuleFile.read(after, release)) : after;
        Configuration fixed = ofHan ? configuration.withHanRules(after) : configuration.withRules(after);
        List<Breakage> broken = after.latin1().equals(before.latin1())
                ? List.of()
                : new Safety(configuration, scope).broken(fixed, scope.collectives());
        return new Fix(
                before, after, fixed, broken.stream().map(Breakage::toString).toList());
    }
}
