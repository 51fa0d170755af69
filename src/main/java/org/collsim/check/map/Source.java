package org.collsim.check.map;

import java.util.Optional;
import java.util.StringJoiner;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.HanFallback;
import org.collsim.select.Origin;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/**
 * Where the answers for a set of calls come from. It is none of these where no component has a choice.
 *
 * @param firstLine of the first of tuned's rules that decides one of them, or 0
 * @param lastLine of the last such rule, or 0
 * @param hanLine of the first entry of han's file that names the algorithm or the component, or 0
 */
public record Source(int firstLine, int lastLine, int hanLine, boolean forced, boolean fixed) {
    public static Source of(Configuration configuration, Selection selection) {
        Origin origin = selection.atBest().decidedBy().orElse(null);
        int line = origin == null ? 0 : origin.line(configuration).orElse(0);
        int tuned = origin instanceof FromRule ? line : 0;
        return new Source(tuned, tuned, line - tuned, origin instanceof Forced, origin instanceof Origin.Fixed);
    }

    public static Source of(Selector selector, Cell cell) {
        Configuration configuration = selector.configuration();
        return of(
                selector,
                cell.selection(),
                configuration.hanRules().isEmpty()
                        ? Optional.empty()
                        : cell.region().smallestCall());
    }

    /** @param call one that gets the selection, for han's entry that hands it on */
    public static Source of(Selector selector, Selection selection, Optional<Call> call) {
        Configuration configuration = selector.configuration();
        Source own = of(configuration, selection);
        return call.flatMap(selector::hanFallback)
                .filter(HanFallback::isBySetting)
                .flatMap(HanFallback::origin)
                .flatMap(entry -> entry.line(configuration))
                .map(line -> own.union(new Source(0, 0, line, false, false)))
                .orElse(own);
    }

    /** Whether a rule of tuned's file decides. */
    public boolean isRule() {
        return firstLine > 0;
    }

    /** Whether a line of either file does. */
    public boolean isFile() {
        return isRule() || hanLine > 0;
    }

    /** Whether a line of either file or a parameter does. */
    public boolean isSet() {
        return isFile() || forced;
    }

    public Source union(Source other) {
        return new Source(
                first(firstLine, other.firstLine),
                Math.max(lastLine, other.lastLine),
                first(hanLine, other.hanLine),
                forced || other.forced,
                fixed || other.fixed);
    }

    private static int first(int line, int other) {
        return line > 0 && other > 0 ? Math.min(line, other) : Math.max(line, other);
    }

    /** Such as {@code line 12} or {@code lines 12-15, default}; empty where no component has a choice. */
    @Override
    public String toString() {
        StringJoiner parts = new StringJoiner(", ");
        if (hanLine > 0) {
            parts.add("han's line " + hanLine);
        }
        if (isRule()) {
            parts.add(firstLine == lastLine ? "line " + firstLine : "lines " + firstLine + "-" + lastLine);
        }
        if (forced) {
            parts.add("forced");
        }
        if (fixed) {
            parts.add("default");
        }
        return parts.toString();
    }

    /** A selection, and where it comes from. */
    public interface Sourced {
        Selection selection();

        Source source();
    }
}
