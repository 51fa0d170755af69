package org.collsim.select;

import static org.collsim.mpi.Outcome.CRASH;

import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Components.Component;

/** What becomes of a call on one rank, and why. */
public sealed interface Selection {

    /** The component that gets the call: tuned, another one, or empty text if none does. */
    default String component() {
        return "tuned";
    }

    /** Such as {@code chain (fanout 4)} or {@code coll/han}. */
    String describe(Release release);

    /** The step that named an algorithm, if a component got that far. */
    default Optional<Origin> decidedBy() {
        return Optional.empty();
    }

    /** The algorithm that is entered, in any component; empty if there is none, or collsim does not have it. */
    default Optional<SelectedAlgorithm> algorithm() {
        return Optional.empty();
    }

    /** The algorithm that is entered, if the component is tuned. */
    default Optional<Choice> tunedChoice() {
        return Optional.empty();
    }

    /** The algorithm that is entered, if it is one of han's. */
    default Optional<HanChoice> hanChoice() {
        return algorithm().filter(HanChoice.class::isInstance).map(HanChoice.class::cast);
    }

    /** Hcoll or UCC, if one of them gets the call. */
    default Optional<Component> vendor() {
        return this instanceof OtherComponent other && other.by.isVendors() ? Optional.of(other.by) : Optional.empty();
    }

    default boolean isBy(Component other) {
        return component().equals(other.label);
    }

    /** The id that tuned is given, even if no algorithm has it. */
    default Optional<Integer> tunedId() {
        return tunedChoice().map(choice -> choice.algorithm().id());
    }

    /** The component that serves the call, unless that is tuned. */
    default Optional<String> otherComponent() {
        return Optional.of(component()).filter(name -> !name.isEmpty() && !name.equals("tuned"));
    }

    /** Why the call does not reach tuned; empty text if it does. */
    default String reason() {
        return "";
    }

    /** Whether another component serves a call that tuned offers to serve. */
    default boolean displacesTuned() {
        return false;
    }

    /** This selection, or what an {@link Undefined} one is if all goes well. */
    default Selection atBest() {
        return this;
    }

    /** Tuned enters this algorithm, which may still fall back to another. */
    record Tuned(Choice choice, Origin origin) implements Selection {

        @Override
        public String describe(Release release) {
            return choice.describe(release);
        }

        @Override
        public Optional<Origin> decidedBy() {
            return Optional.of(origin);
        }

        @Override
        public Optional<SelectedAlgorithm> algorithm() {
            return Optional.of(choice);
        }

        @Override
        public Optional<Choice> tunedChoice() {
            return Optional.of(choice);
        }
    }

    /** Tuned is told to use an id that the release does not have, and the call returns {@code MPI_ERR_ARG}. */
    record OutOfRange(int id, Origin origin) implements Selection {

        @Override
        public String describe(Release release) {
            return "no algorithm " + id;
        }

        @Override
        public Optional<Integer> tunedId() {
            return Optional.of(id);
        }

        @Override
        public Optional<Origin> decidedBy() {
            return Optional.of(origin);
        }
    }

    /** The call returns before any component sees it. */
    record Bypassed(String reason) implements Selection {

        @Override
        public String component() {
            return "";
        }

        @Override
        public String describe(Release release) {
            return "returns at once";
        }
    }

    /**
     * Another component serves the call.
     *
     * @param reason why that component
     * @param displacesTuned false if tuned does not offer to serve it
     * @param algorithm what the component selects; empty if that is not modelled
     * @param decidedBy why that algorithm, if the component has a choice
     */
    record OtherComponent(
            Component by,
            String reason,
            boolean displacesTuned,
            Optional<SelectedAlgorithm> algorithm,
            Optional<Origin> decidedBy)
            implements Selection {
        @Override
        public String component() {
            return by.label;
        }

        public OtherComponent(Component by, String reason, boolean displacesTuned) {
            this(by, reason, displacesTuned, Optional.empty(), Optional.empty());
        }

        /** The same component, with the one algorithm that it has for the call. */
        public OtherComponent running(SelectedAlgorithm only) {
            return new OtherComponent(by, reason, displacesTuned, Optional.of(only), Optional.empty());
        }

        /** The same component, with the algorithm that it selects. */
        public OtherComponent running(SelectedAlgorithm selected, Origin origin) {
            return new OtherComponent(by, reason, displacesTuned, Optional.of(selected), Optional.of(origin));
        }

        @Override
        public String describe(Release release) {
            return "coll/" + by.label
                    + (decidedBy.isPresent() ? " " + algorithm.orElseThrow().describe(release) : "");
        }
    }

    /**
     * Tuned follows an uninitialised pointer, so the call may work, abort, crash or hang.
     *
     * @param whenHarmless what it gets if the pointer is null or its rule count reads 0
     */
    record Undefined(Selection whenHarmless) implements Selection {
        public static final String CAUSE = "dynamic rules are on and no rule file loaded, so tuned takes leftover heap"
                + " bytes for this communicator's rules";
        public static final String REMEDY = "upgrade to 1.4.3, which fixes it, or load any valid rule file";

        @Override
        public String describe(Release release) {
            return "undefined, at best " + whenHarmless.describe(release);
        }

        @Override
        public Selection atBest() {
            return whenHarmless;
        }
    }

    /** The call or the process ends before an algorithm is chosen: in {@code MPI_Init}, a check or the lookup. */
    record Fatal(Outcome outcome, String reason) implements Selection {
        /** Stands for the selection in a failure that no rule causes, but only the buffers' being in GPU memory. */
        static final Fatal GPU_MEMORY = new Fatal(CRASH, "the buffers are in GPU memory");

        /** The lookup follows a null pointer. */
        public static final Fatal NULL_TYPE_READ = new Fatal(
                CRASH, "tuned asks for the size of a datatype that MPI ignores here, and it is a null pointer");

        @Override
        public String component() {
            return "";
        }

        @Override
        public String describe(Release release) {
            return outcome.toString();
        }
    }
}
