package org.collsim.algorithm.registry;

import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.OK;

import java.util.Optional;
import java.util.Set;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.allgather.BruckAllgather;
import org.collsim.algorithm.allgather.BruckAllgatherv;
import org.collsim.algorithm.allgather.DefaultAllgatherv;
import org.collsim.algorithm.allgather.DirectAllgather;
import org.collsim.algorithm.allgather.LinearAllgather;
import org.collsim.algorithm.allgather.NeighborAllgather;
import org.collsim.algorithm.allgather.RecursiveDoublingAllgather;
import org.collsim.algorithm.allgather.RingAllgather;
import org.collsim.algorithm.allgather.SparbitAllgather;
import org.collsim.algorithm.allgather.TwoProcAllgather;
import org.collsim.algorithm.allreduce.AllgatherReduceAllreduce;
import org.collsim.algorithm.allreduce.LinearAllreduce;
import org.collsim.algorithm.allreduce.NonoverlappingAllreduce;
import org.collsim.algorithm.allreduce.RabenseifnerAllreduce;
import org.collsim.algorithm.allreduce.RecursiveDoublingAllreduce;
import org.collsim.algorithm.allreduce.RingAllreduce;
import org.collsim.algorithm.allreduce.SegmentedRingAllreduce;
import org.collsim.algorithm.alltoall.BruckAlltoall;
import org.collsim.algorithm.alltoall.InPlaceAlltoall;
import org.collsim.algorithm.alltoall.LinearAlltoall;
import org.collsim.algorithm.alltoall.LinearAlltoallv;
import org.collsim.algorithm.alltoall.PairwiseAlltoall;
import org.collsim.algorithm.alltoall.PairwiseAlltoallv;
import org.collsim.algorithm.alltoall.TwoProcAlltoall;
import org.collsim.algorithm.barrier.BruckBarrier;
import org.collsim.algorithm.barrier.DoubleRingBarrier;
import org.collsim.algorithm.barrier.LinearBarrier;
import org.collsim.algorithm.barrier.RecursiveDoublingBarrier;
import org.collsim.algorithm.barrier.TreeBarrier;
import org.collsim.algorithm.barrier.TwoProcBarrier;
import org.collsim.algorithm.basic.LinearGatherv;
import org.collsim.algorithm.basic.LinearScatterv;
import org.collsim.algorithm.basic.LogBarrier;
import org.collsim.algorithm.basic.LogBcast;
import org.collsim.algorithm.basic.LogReduce;
import org.collsim.algorithm.bcast.LinearBcast;
import org.collsim.algorithm.bcast.ScatterAllgatherBcast;
import org.collsim.algorithm.bcast.SplitBinaryTreeBcast;
import org.collsim.algorithm.bcast.TreeBcast;
import org.collsim.algorithm.gather.BinomialGather;
import org.collsim.algorithm.gather.LinearGather;
import org.collsim.algorithm.gather.LinearSyncGather;
import org.collsim.algorithm.han.HanAllgather;
import org.collsim.algorithm.han.HanAllreduce;
import org.collsim.algorithm.han.HanAlltoall;
import org.collsim.algorithm.han.HanBarrier;
import org.collsim.algorithm.han.HanBcast;
import org.collsim.algorithm.han.HanGather;
import org.collsim.algorithm.han.HanReduce;
import org.collsim.algorithm.han.HanScatter;
import org.collsim.algorithm.han.HanUneven;
import org.collsim.algorithm.nbc.BinomialReduction;
import org.collsim.algorithm.nbc.Chain;
import org.collsim.algorithm.nbc.LinearIallgather;
import org.collsim.algorithm.nbc.RingIallreduce;
import org.collsim.algorithm.nbc.Scheduled;
import org.collsim.algorithm.nbc.TreeIbcast;
import org.collsim.algorithm.pattern.TreeShape;
import org.collsim.algorithm.reduce.InOrderBinaryReduce;
import org.collsim.algorithm.reduce.KnomialReduce;
import org.collsim.algorithm.reduce.LinearReduce;
import org.collsim.algorithm.reduce.RabenseifnerReduce;
import org.collsim.algorithm.reduce.TreeReduce;
import org.collsim.algorithm.reducescatter.ButterflyReduceScatter;
import org.collsim.algorithm.reducescatter.LinearReduceScatterBlock;
import org.collsim.algorithm.reducescatter.NonOverlappingReduceScatter;
import org.collsim.algorithm.reducescatter.RecursiveDoublingReduceScatterBlock;
import org.collsim.algorithm.reducescatter.RecursiveHalvingReduceScatter;
import org.collsim.algorithm.reducescatter.RingReduceScatter;
import org.collsim.algorithm.scan.LinearScan;
import org.collsim.algorithm.scan.RecursiveDoublingScan;
import org.collsim.algorithm.scatter.BinomialScatter;
import org.collsim.algorithm.scatter.LinearScatter;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.BasicAlgorithm;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.Misrouted;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.NbcChoice;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.NbcTrait;

/** The one list of algorithms. A new one is a file and a line here. */
public final class Algorithms {
    private Algorithms() {}

    /** What a rank runs once its fallbacks have been followed. */
    public static Algorithm of(Release release, SelectedAlgorithm running, Call call, int rank) {
        if (running instanceof HanChoice || running instanceof Misrouted) {
            return ofHan(release, running, call);
        }
        if (running instanceof Choice choice) {
            return ofTuned(release, choice, call, rank);
        }
        if (running instanceof NbcChoice choice) {
            return ofLibnbc(release, choice, call.arguments(rank));
        }
        return running instanceof BasicAlgorithm own ? of(own, call.arguments(rank)) : new Silent(OK);
    }

    private static Algorithm ofLibnbc(Release release, NbcChoice choice, Arguments own) {
        if (choice.dividesByZero(own)) {
            return new Silent(CRASH);
        }
        boolean skipped = own.recvCount() == 0
                && choice.algorithm().collective() == SCAN
                && release.has(NbcTrait.ISCAN_SKIPS_ZERO);
        return skipped ? new Silent(OK) : of(choice.algorithm());
    }

    private static Algorithm ofTuned(Release release, Choice executed, Call call, int rank) {
        Optional<AlgorithmFailure> refusal = executed.refusal(release, call, rank);
        if (refusal.isPresent()) {
            return new Silent(refusal.get().outcomes().iterator().next());
        }
        if (call.collective() == REDUCE_SCATTER_BLOCK && call.arguments(rank).recvCount() == 0) {
            return new Silent(OK); // all four test this themselves, from before MPI did it for them
        }
        return Fallbacks.runsInPlaceRoutine(release, call, rank) ? new InPlaceAlltoall() : of(executed.algorithm());
    }

    /** A call that ends without a message, well or badly. */
    public static Algorithm silent(Outcome outcome) {
        return new Silent(outcome);
    }

    private static Algorithm of(NbcAlgorithm algorithm) {
        return switch (algorithm) {
            case IALLGATHER_LINEAR -> new LinearIallgather();
            case IALLGATHER_RECURSIVE_DOUBLING -> new Scheduled(new RecursiveDoublingAllgather());
            case IALLREDUCE_RING -> new RingIallreduce();
            case IALLREDUCE_BINOMIAL -> new BinomialReduction(/* toAll= */ true);
            case IALLREDUCE_RABENSEIFNER -> new Scheduled(new RabenseifnerAllreduce());
            case IALLREDUCE_RECURSIVE_DOUBLING -> new Scheduled(new RecursiveDoublingAllreduce());
            case IBCAST_LINEAR -> new Scheduled(new LinearBcast());
            case IBCAST_BINOMIAL -> new TreeIbcast(/* knomial= */ false);
            case IBCAST_CHAIN -> new Chain(/* reduces= */ false);
            case IBCAST_KNOMIAL -> new TreeIbcast(/* knomial= */ true);
            case IEXSCAN_LINEAR -> new Scheduled(new LinearScan(/* exclusive= */ true));
            case IEXSCAN_RECURSIVE_DOUBLING -> new Scheduled(new RecursiveDoublingScan(/* exclusive= */ true));
            case IREDUCE_CHAIN -> new Chain(/* reduces= */ true);
            case IREDUCE_BINOMIAL -> new BinomialReduction(/* toAll= */ false);
            case IREDUCE_RABENSEIFNER -> new Scheduled(new RabenseifnerReduce());
            case ISCAN_LINEAR -> new Scheduled(new LinearScan(/* exclusive= */ false));
            case ISCAN_RECURSIVE_DOUBLING -> new Scheduled(new RecursiveDoublingScan(/* exclusive= */ false));
        };
    }

    private static Algorithm of(BasicAlgorithm algorithm, Arguments own) {
        return switch (algorithm) {
            case ALLREDUCE_NONOVERLAPPING -> new NonoverlappingAllreduce();
            case BARRIER_LOG -> new LogBarrier();
            case BCAST_LOG -> new LogBcast();
            case REDUCE_LOG -> new LogReduce();
            case REDUCE_SCATTER_NON_OVERLAPPING -> new NonOverlappingReduceScatter();
            case ALLTOALLW_LINEAR -> own.inPlace() ? new InPlaceAlltoall() : new LinearAlltoallv();
            case GATHERV_LINEAR -> new LinearGatherv();
            case SCATTERV_LINEAR -> new LinearScatterv();
            case REDUCE_SCATTER_RECURSIVE_HALVING -> new RecursiveHalvingReduceScatter();
        };
    }

    private static Algorithm of(TunedAlgorithm algorithm) {
        return switch (algorithm) {
            case ALLGATHER_LINEAR -> new LinearAllgather();
            case ALLGATHER_BRUCK -> new BruckAllgather();
            case ALLGATHER_RECURSIVE_DOUBLING -> new RecursiveDoublingAllgather();
            case ALLGATHER_RING, ALLGATHERV_RING -> new RingAllgather();
            case ALLGATHER_NEIGHBOR, ALLGATHERV_NEIGHBOR -> new NeighborAllgather();
            case ALLGATHER_TWO_PROC, ALLGATHERV_TWO_PROC -> new TwoProcAllgather();
            case ALLGATHER_SPARBIT, ALLGATHERV_SPARBIT -> new SparbitAllgather();
            case ALLGATHER_DIRECT_MESSAGING -> new DirectAllgather();
            case ALLGATHERV_DEFAULT -> new DefaultAllgatherv();
            case ALLGATHERV_BRUCK -> new BruckAllgatherv();
            case ALLREDUCE_BASIC_LINEAR -> new LinearAllreduce();
            case ALLREDUCE_NONOVERLAPPING -> new NonoverlappingAllreduce();
            case ALLREDUCE_RECURSIVE_DOUBLING -> new RecursiveDoublingAllreduce();
            case ALLREDUCE_RING -> new RingAllreduce();
            case ALLREDUCE_SEGMENTED_RING -> new SegmentedRingAllreduce();
            case ALLREDUCE_RABENSEIFNER -> new RabenseifnerAllreduce();
            case ALLREDUCE_ALLGATHER_REDUCE -> new AllgatherReduceAllreduce();
            case ALLTOALL_LINEAR, ALLTOALL_LINEAR_SYNC -> new LinearAlltoall();
            case ALLTOALL_PAIRWISE -> new PairwiseAlltoall();
            case ALLTOALL_MODIFIED_BRUCK -> new BruckAlltoall();
            case ALLTOALL_TWO_PROC -> new TwoProcAlltoall();
            case ALLTOALLV_BASIC_LINEAR -> new LinearAlltoallv();
            case ALLTOALLV_PAIRWISE -> new PairwiseAlltoallv();
            case BARRIER_LINEAR -> new LinearBarrier();
            case BARRIER_DOUBLE_RING -> new DoubleRingBarrier();
            case BARRIER_RECURSIVE_DOUBLING -> new RecursiveDoublingBarrier();
            case BARRIER_BRUCK -> new BruckBarrier();
            case BARRIER_TWO_PROC -> new TwoProcBarrier();
            case BARRIER_TREE -> new TreeBarrier();
            case BCAST_BASIC_LINEAR -> new LinearBcast();
            case BCAST_CHAIN -> new TreeBcast(TreeShape.CHAINS);
            case BCAST_PIPELINE -> new TreeBcast(TreeShape.PIPELINE);
            case BCAST_SPLIT_BINARY_TREE -> new SplitBinaryTreeBcast();
            case BCAST_BINARY_TREE -> new TreeBcast(TreeShape.BINARY);
            case BCAST_BINOMIAL -> new TreeBcast(TreeShape.BINOMIAL);
            case BCAST_KNOMIAL -> new TreeBcast(TreeShape.KNOMIAL);
            case BCAST_SCATTER_ALLGATHER -> new ScatterAllgatherBcast(/* byRing= */ false);
            case BCAST_SCATTER_ALLGATHER_RING -> new ScatterAllgatherBcast(/* byRing= */ true);
            case EXSCAN_LINEAR -> new LinearScan(/* exclusive= */ true);
            case EXSCAN_RECURSIVE_DOUBLING -> new RecursiveDoublingScan(/* exclusive= */ true);
            case GATHER_BASIC_LINEAR -> new LinearGather();
            case GATHER_BINOMIAL -> new BinomialGather();
            case GATHER_LINEAR_SYNC -> new LinearSyncGather();
            case REDUCE_LINEAR -> new LinearReduce();
            case REDUCE_CHAIN -> new TreeReduce(TreeShape.CHAINS);
            case REDUCE_PIPELINE -> new TreeReduce(TreeShape.PIPELINE);
            case REDUCE_BINARY -> new TreeReduce(TreeShape.BINARY);
            case REDUCE_BINOMIAL -> new TreeReduce(TreeShape.IN_ORDER_BINOMIAL);
            case REDUCE_IN_ORDER_BINARY -> new InOrderBinaryReduce();
            case REDUCE_RABENSEIFNER -> new RabenseifnerReduce();
            case REDUCE_KNOMIAL -> new KnomialReduce();
            case REDUCE_SCATTER_NON_OVERLAPPING -> new NonOverlappingReduceScatter();
            case REDUCE_SCATTER_RECURSIVE_HALVING, REDUCE_SCATTER_BLOCK_RECURSIVE_HALVING ->
                new RecursiveHalvingReduceScatter();
            case REDUCE_SCATTER_RING -> new RingReduceScatter();
            case REDUCE_SCATTER_BUTTERFLY, REDUCE_SCATTER_BLOCK_BUTTERFLY -> new ButterflyReduceScatter();
            case REDUCE_SCATTER_BLOCK_BASIC_LINEAR -> new LinearReduceScatterBlock();
            case REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING -> new RecursiveDoublingReduceScatterBlock();
            case SCAN_LINEAR -> new LinearScan(/* exclusive= */ false);
            case SCAN_RECURSIVE_DOUBLING -> new RecursiveDoublingScan(/* exclusive= */ false);
            case SCATTER_BASIC_LINEAR -> new LinearScatter(/* blocking= */ true);
            case SCATTER_BINOMIAL -> new BinomialScatter();
            case SCATTER_LINEAR_NB -> new LinearScatter(/* blocking= */ false);
        };
    }

    private static Algorithm ofHan(Release release, SelectedAlgorithm running, Call call) {
        if (running.failure(release, call)
                .filter(failure -> failure.outcomes().equals(Set.of(CRASH))
                        || failure.fault().equals(Optional.of(HanFault.ALLGATHER_PIECES_DIFFER)))
                .isPresent()) {
            return new Silent(CRASH);
        }
        return switch (call.collective()) {
            case BARRIER -> new HanBarrier();
            case BCAST -> new HanBcast();
            case REDUCE -> new HanReduce();
            case ALLREDUCE -> new HanAllreduce();
            case GATHER -> new HanGather();
            case SCATTER -> new HanScatter();
            case GATHERV, SCATTERV -> new HanUneven();
            case ALLTOALL, ALLTOALLV -> new HanAlltoall();
            default -> new HanAllgather();
        };
    }
}
