package org.collsim.check.compare;

import java.util.List;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.map.Scope;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleFile;
import org.collsim.select.Interval;

/**
 * A converted rule file, and what comparing it with its source showed.
 *
 * @param result as the target release reads it
 * @param scope the calls that were compared
 * @param keptDefaults the collectives that were given rules for the source release's default
 * @param deadRules how many rules were left out because the source release never applies them
 * @param losses every way in which the two still select differently where tuned has the call
 * @param layout the one that the result is for, if that was said
 * @param hanEffects what changes across nodes besides
 */
public record Conversion(
        RuleFile source,
        RuleFile result,
        Scope scope,
        List<Collective> keptDefaults,
        int deadRules,
        List<Loss> losses,
        Layout layout,
        List<HanEffect> hanEffects) {
    public Conversion {
        keptDefaults = List.copyOf(keptDefaults);
        losses = List.copyOf(losses);
    }

    public String text() {
        return result.text().toString();
    }

    /** Whether every call that a rule of the source decided gets the same on the target; han counts if a layout was given. */
    public boolean keepsRules() {
        return losses.stream().noneMatch(Loss::ofRules) && (!layout.isKnown() || hanEffects.isEmpty());
    }

    /**
     * Calls of one collective that, for one reason, do not get the same after a conversion.
     *
     * @param ranks the smallest range that holds them all
     * @param why a clause that names the cause
     * @param example one of their regions
     */
    public record Loss(Cause cause, Interval ranks, String why, Difference example) {
        /** Why the target cannot be told to select the same, or was not. */
        public enum Cause {
            /** The source names an id that its own release lacks. */
            SOURCE_ABORTS,
            /** In one of the releases, tuned or its rules have no say. */
            NOT_TUNED,
            MISSING_ALGORITHM,
            /** The target's rules cannot carry a fanout, segment size or request limit. */
            MISSING_ARGUMENT,
            /** One release looks up the count and the other leaves it out. */
            SIZE_DEFINITION,
            /** The target's sizes have 32 bits. */
            SIZE_LIMIT,
            /** The choice changes with each number of ranks, and not every one got a block. */
            BETWEEN_BLOCKS,
            /** A rule would give a wrong result with a non-commutative operation. */
            UNSAFE_IF_NON_COMMUTATIVE,
            /** A rule would be looked up by arguments that MPI ignores on some ranks. */
            UNSAFE_IF_ARGUMENTS_DIFFER,
            /** The algorithm mishandles some derived datatypes, or is not known to handle them. */
            UNSAFE_IF_DERIVED_TYPES,
            /** The algorithm fails on the target for calls that it serves on the source. */
            UNSAFE_ON_TARGET,
            /** The default looks at the operation, which a rule cannot. */
            OPERATION,
            /** The default looks at the count or at a size, which the target's rules cannot. */
            COUNT,
            /** Only the file's own rules were to be converted. */
            NOT_ASKED;

            @Override
            public String toString() {
                return Words.lowerCase(this).replace('_', '-');
            }
        }

        public Collective collective() {
            return example.region().collective();
        }

        /** Whether the source's rules decided these calls, and not its release's default. */
        public boolean ofRules() {
            return example.before().source().isRule();
        }
    }
}
