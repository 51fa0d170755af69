package org.collsim.cli.option;

import static java.util.Objects.requireNonNull;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.batch.table.RankArguments;
import org.collsim.datatype.Datatype;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Selector;
import org.collsim.select.other.OtherCollective;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that describe one call. None is required while parsing, because some commands can do without a call. */
public final class CallOptions {
    private static final long DEFAULT_TYPE_BYTES = 4;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--collective",
            paramLabel = "NAME",
            description = "Any of MPI's, such as allreduce, ibcast or gatherv.")
    private @Nullable String collective;

    @Option(
            names = {"--np", "-np"},
            paramLabel = "N",
            description = "Ranks in the communicator (default: those of --layout).")
    private @Nullable Integer commSize;

    @Option(
            names = "--bytes",
            paramLabel = "SIZE",
            description = "The size as OSU counts it, such as 64KiB: per rank, but the whole vector of a reduction.")
    private @Nullable String bytes;

    @Option(names = "--count", paramLabel = "N", description = "The call's count argument, instead of --bytes.")
    private @Nullable Integer count;

    @Option(
            names = "--counts",
            paramLabel = "N",
            split = ",",
            description = "Uneven counts for allgatherv, alltoallv or reduce_scatter; the list repeats over the ranks.")
    private List<Integer> counts = new ArrayList<>();

    @Option(names = "--type-size", paramLabel = "BYTES", description = "The datatype's size (default with --count: 4).")
    private @Nullable String typeSize;

    @Option(names = "--type", paramLabel = "EXPR", description = "The datatype, such as 'vector(4,1,2,double)'.")
    private @Nullable String type;

    @Option(names = "--root", paramLabel = "RANK", description = "The root (default: 0).")
    private int root;

    @Option(names = "--non-commutative", description = "The operation is not commutative.")
    private boolean nonCommutative;

    @Option(names = "--in-place", description = "Pass MPI_IN_PLACE, with count 0 and no type on the ignored side.")
    private boolean inPlace;

    @Option(
            names = "--rank",
            paramLabel = "WHO:KEY=VALUE,...",
            description = {
                "Some ranks pass other arguments, as in others:send-count=0. WHO is a rank, root, others or all.",
                "Keys: count, type-size (or null) and type, each also with send- or recv- before it; in-place."
            })
    private List<String> ranks = new ArrayList<>();

    @Mixin
    private BuffersOption buffers = new BuffersOption();

    /** Whether the user began to describe a call. */
    public boolean isGiven() {
        return collective != null || commSize != null || hasSize();
    }

    public boolean hasSize() {
        return bytes != null || count != null || !counts.isEmpty();
    }

    public Collective collective() {
        if (collective == null) {
            throw new InputException("name the call: --collective NAME --np N --bytes SIZE");
        }
        return nonBlocking().orElseGet(() -> Collective.parse(requireNonNull(collective)));
    }

    private Optional<Collective> nonBlocking() {
        return other().flatMap(OtherCollective::twin).or(() -> Collective.findNonBlocking(requireNonNull(collective)));
    }

    /** Whether only a component can be named. Otherwise {@link #call()} gives a persistent call as its non-blocking twin. */
    public boolean isUnmodelled() {
        return other().filter(named -> named.twin().isEmpty() || !hasSize()).isPresent();
    }

    /** The same once the configuration is known: whether the call is persistent, and does not run as its non-blocking twin. */
    public boolean isUnmodelled(Selector selector, Call twin) {
        return other().filter(named -> !named.runsAs(selector, twin)).isPresent();
    }

    /** The collective, if it is one of which only the component is known. */
    public Optional<OtherCollective> other() {
        return Optional.ofNullable(collective).flatMap(OtherCollective::find);
    }

    public int commSize() {
        String listed = command.findOption("--layout").getValue();
        if (commSize == null && listed != null) {
            return Layout.parse(listed).listedRanks().orElseThrow();
        }
        if (commSize == null) {
            if (other().isEmpty()) {
                collective();
            }
            throw new InputException("say how many ranks the communicator has: --np N");
        }
        return commSize;
    }

    public Call call() {
        return call(commSize());
    }

    /** The call on each number of ranks, and with each size as OSU counts it if there are any. */
    public List<Call> sweep(List<Integer> rankCounts, List<Long> osuSizes) {
        return rankCounts.stream()
                .flatMap(each -> osuSizes.isEmpty() || collective() == BARRIER
                        ? Stream.of(call(each))
                        : osuSizes.stream().map(size -> call(each, size)))
                .toList();
    }

    private Call call(int ranksInComm) {
        if ((bytes == null ? 0 : 1) + (count == null ? 0 : 1) + (counts.isEmpty() ? 0 : 1) > 1) {
            throw new InputException("give only one of --bytes, --count and --counts");
        }
        if (collective() == BARRIER) {
            return refine(Call.of(BARRIER, ranksInComm, 0, 0));
        }
        if (bytes != null) {
            return call(ranksInComm, Sizes.parse(bytes));
        }
        if (!hasSize()) {
            throw new InputException(collective() + " needs a size: --bytes SIZE, or --count N --type-size BYTES");
        }
        Long typeBytes = typeBytes();
        int elements = count != null ? count : counts.stream().reduce(0, Math::max);
        return refine(Call.of(collective(), ranksInComm, elements, typeBytes == null ? DEFAULT_TYPE_BYTES : typeBytes)
                .withCounts(counts));
    }

    private Call call(int ranksInComm, long osuBytes) {
        Long typeBytes = typeBytes();
        return refine(
                typeBytes == null
                        ? Call.ofBytes(collective(), ranksInComm, osuBytes)
                        : Call.ofBytes(collective(), ranksInComm, osuBytes, typeBytes));
    }

    private @Nullable Long typeBytes() {
        if (type != null && typeSize != null) {
            throw new InputException("give only one of --type and --type-size");
        }
        if (type != null) {
            return Datatype.parse(type).sizeBytes();
        }
        return typeSize == null ? null : Sizes.parse(typeSize);
    }

    private Call refine(Call plain) {
        Call call = plain.withRoot(root).withCommutative(!nonCommutative).withBuffers(buffers.kind());
        call = type == null ? call : call.withType(Datatype.parse(type));
        call = nonBlocking().isPresent() ? call.nonBlocking() : call;
        return RankArguments.apply(inPlace ? call.inPlace() : call, ranks);
    }
}
