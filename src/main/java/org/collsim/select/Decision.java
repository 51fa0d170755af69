package org.collsim.select;

import java.util.Optional;
import java.util.function.Consumer;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection.Undefined;

/**
 * A node of the tree into which a configuration is compiled. The same tree answers for one call and for a whole region,
 * so the two cannot drift apart.
 */
interface Decision {
    Selection select(Call call, int rank);

    /** Cuts a region that is not empty into the cells in which the selection is constant. */
    void split(Region region, Consumer<Cell> cells);

    /** Narrows a region to the cell that holds a plain call. */
    Cell locate(Region region, Call call);

    /** How han passes a call on, if it does. */
    default Optional<HanFallback> hanFallback(Call call) {
        return Optional.empty();
    }

    /** Passes a region on to a node unless it is empty. */
    static void descend(Decision node, Region region, Consumer<Cell> cells) {
        if (!region.isEmpty()) {
            node.split(region, cells);
        }
    }

    /** What one rank finds when it evaluates a condition's measure. */
    interface Reading {
        long of(Call call, int rank);
    }

    /** The answer. */
    record Leaf(Selection selection) implements Decision {
        @Override
        public Selection select(Call call, int rank) {
            return selection;
        }

        @Override
        public void split(Region region, Consumer<Cell> cells) {
            cells.accept(new Cell(region, selection));
        }

        @Override
        public Cell locate(Region region, Call call) {
            return new Cell(region, selection);
        }
    }

    /** One way if a condition holds, else another. */
    record Fork(Condition condition, Reading reading, Decision then, Decision otherwise) implements Decision {
        /** For a condition on the ranks or the operation, which are the same on every rank. */
        Fork(Condition condition, Decision then, Decision otherwise) {
            this(condition, new Shared(condition.measure()), then, otherwise);
        }

        @Override
        public Selection select(Call call, int rank) {
            Decision node = this;
            while (node instanceof Fork branch) {
                node = branch.condition.test(call.commSize(), branch.reading.of(call, rank))
                        ? branch.then
                        : branch.otherwise;
            }
            return node.select(call, rank);
        }

        @Override
        public Optional<HanFallback> hanFallback(Call call) {
            return (condition.test(call.commSize(), reading.of(call, call.root())) ? then : otherwise)
                    .hanFallback(call);
        }

        @Override
        public void split(Region region, Consumer<Cell> cells) {
            descend(then, region.narrow(condition), cells);
            descend(otherwise, region.narrow(condition.negate()), cells);
        }

        @Override
        public Cell locate(Region region, Call call) {
            return condition.test(call.commSize(), condition.measure().of(call))
                    ? then.locate(region.narrow(condition), call)
                    : otherwise.locate(region.narrow(condition.negate()), call);
        }
    }

    /** One way if the ranks lie on their nodes in some way, else another. A call's own layout beats the usual one. */
    record ByLayout(NodeTest placement, Layout usual, Decision then, Decision otherwise) implements Decision {
        @Override
        public Selection select(Call call, int rank) {
            return taken(call).select(call, rank);
        }

        @Override
        public Optional<HanFallback> hanFallback(Call call) {
            return taken(call).hanFallback(call);
        }

        private Decision taken(Call call) {
            return placement.holds(call.layout().or(usual), call.commSize()) ? then : otherwise;
        }

        @Override
        public void split(Region region, Consumer<Cell> cells) {
            forUsual().split(region, cells);
        }

        @Override
        public Cell locate(Region region, Call call) {
            return forUsual().locate(region, call);
        }

        private Decision forUsual() {
            return new Fork(placement.ranksOf(usual), then, otherwise);
        }
    }

    /** A step that cuts no region. */
    interface Undivided extends Decision {
        Decision next();

        @Override
        default void split(Region region, Consumer<Cell> cells) {
            next().split(region, cells);
        }

        @Override
        default Cell locate(Region region, Call call) {
            return next().locate(region, call);
        }
    }

    /** Han passes the call on, and the next decision stands as it is. */
    record HandsOver(HanFallback how, Decision next) implements Undivided {
        @Override
        public Selection select(Call call, int rank) {
            return next.select(call, rank);
        }

        @Override
        public Optional<HanFallback> hanFallback(Call call) {
            return Optional.of(how);
        }
    }

    /** A measure that all ranks share. */
    record Shared(Measure measure) implements Reading {
        @Override
        public long of(Call call, int rank) {
            return measure.of(call);
        }
    }

    /** Computes a message size before going on, which crashes if the program passed a null pointer for the type. */
    record Sizing(MessageSize size, Decision next) implements Undivided {

        @Override
        public Selection select(Call call, int rank) {
            return size.crashes(call, rank) ? Selection.Fatal.NULL_TYPE_READ : next.select(call, rank);
        }
    }

    /** An uninitialised rule pointer, consulted before the rest. */
    record StalePointer(Decision next) implements Decision {
        @Override
        public Selection select(Call call, int rank) {
            return new Undefined(next.select(call, rank));
        }

        @Override
        public void split(Region region, Consumer<Cell> cells) {
            next.split(region, cell -> cells.accept(undefined(cell)));
        }

        @Override
        public Cell locate(Region region, Call call) {
            return undefined(next.locate(region, call));
        }

        private static Cell undefined(Cell cell) {
            return new Cell(cell.region(), new Undefined(cell.selection()));
        }
    }
}
