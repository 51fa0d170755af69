package org.collsim.check.map;

import java.util.ArrayList;
import java.util.List;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;

/**
 * Where the answers for a set of calls come from. It is none of these where tuned does not decide.
 *
 * @param firstLine of the first rule that decides one of them, or 0
 * @param lastLine of the last such rule, or 0
 */
public record Source(int firstLine, int lastLine, boolean forced, boolean fixed) {
    public static Source of(Configuration configuration, Selection selection) {
        Origin origin = selection.atBest().decidedBy().orElse(null);
        int line = origin instanceof Origin.FromRule rule
                ? configuration.rules().orElseThrow().text().line(rule.rule().offset())
                : 0;
        return new Source(line, line, origin instanceof Origin.Forced, origin instanceof Origin.Fixed);
    }

    public boolean isRule() {
        return firstLine > 0;
    }

    public Source union(Source other) {
        int first = isRule() && other.isRule()
                ? Math.min(firstLine, other.firstLine)
                : Math.max(firstLine, other.firstLine);
        return new Source(first, Math.max(lastLine, other.lastLine), forced || other.forced, fixed || other.fixed);
    }

    /** Such as {@code line 12} or {@code lines 12-15, default}; empty where tuned does not decide. */
    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        if (isRule()) {
            parts.add(firstLine == lastLine ? "line " + firstLine : "lines " + firstLine + "-" + lastLine);
        }
        if (forced) {
            parts.add("forced");
        }
        if (fixed) {
            parts.add("default");
        }
        return String.join(", ", parts);
    }
}
