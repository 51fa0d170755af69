package org.collsim.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.check.CheckOptions;
import org.collsim.check.Checker;
import org.collsim.check.Severity;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tempts the tuner with timings in which each algorithm wins in turn, and executes legal calls under its rules. */
class SafetyTest {
    private static final int TURNS = 5;
    private static final TuneOptions ASSUME_ALL = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));

    @ParameterizedTest
    @ValueSource(strings = {"4.0.5", "4.1.6", "5.0.11", "6.0"})
    void noLegalCallFailsThroughTheDefaultOutput(String version) {
        Configuration untuned = Configuration.of(version);
        for (int turn = 0; turn < TURNS; turn++) {
            Tuning tuning = Tuner.tune(untuned, MadeUp.rotating(untuned, turn), TuneOptions.SAFE);
            assertThat(tuning.rules()).isGreaterThan(20);
            assertThat(broken(untuned, tuning, EnumSet.allOf(Collective.class))).isEmpty();
        }
    }

    @Test
    void theSameCallsDoFailOnceEverythingIsAssumed() {
        Configuration untuned = Configuration.of("5.0.11");
        Set<Collective> risky = EnumSet.of(
                Collective.ALLGATHER, Collective.ALLREDUCE, Collective.BCAST, Collective.GATHER, Collective.SCATTER);
        Tuning tuning = Tuner.tune(untuned, MadeUp.rotating(untuned, 1), ASSUME_ALL);
        assertThat(broken(untuned, tuning, risky)).extracting(Call::collective).containsAll(risky);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.4.5", "3.1.4", "4.1.6", "5.0.11", "6.0"})
    void checkFindsNoErrorUnderTheSameAssumptions(String version) {
        Configuration untuned = Configuration.of(version);
        for (int turn = 0; turn < 2; turn++) {
            for (TuneOptions options : List.of(TuneOptions.SAFE, ASSUME_ALL)) {
                Configuration tuned = Tuner.tune(untuned, MadeUp.rotating(untuned, turn), options)
                        .configuration();
                CheckOptions same =
                        CheckOptions.EVERYTHING.assuming(options.assumed().toArray(Assumption[]::new));
                assertThat(Checker.check(tuned, same).findings(Severity.ERROR)).isEmpty();
            }
        }
    }

    /** The calls that work without the file, and not with it. */
    private static List<Call> broken(Configuration untuned, Tuning tuning, Set<Collective> collectives) {
        Selector without = Selector.of(untuned);
        Selector with = Selector.of(tuning.configuration());
        List<Call> broken = new ArrayList<>();
        for (Collective collective : collectives) {
            for (int ranks : new int[] {2, 3, 5, 6, 8, 13}) {
                for (int count : new int[] {1, 45, 1500}) {
                    for (Call call : legalCalls(collective, ranks, count)) {
                        if (!works(with, call) && works(without, call)) {
                            broken.add(call);
                        }
                    }
                }
            }
        }
        return broken;
    }

    private static boolean works(Selector selector, Call call) {
        try {
            return Verifier.verify(selector, call).outcome() == Outcome.OK;
        } catch (IllegalStateException basic) {
            return true;
        }
    }

    /** Written apart from {@link LegalCalls}, so that a kind of call which that forgets shows here. */
    private static List<Call> legalCalls(Collective collective, int ranks, int count) {
        Call plain = Call.of(collective, ranks, count, 12).withRoot(collective.isRooted() ? ranks / 2 : 0);
        List<Call> calls = new ArrayList<>(List.of(plain));
        if (collective.allowsInPlace()) {
            calls.add(plain.inPlace());
        }
        if (collective.isReduction()) {
            calls.add(plain.withCommutative(false));
            calls.add(plain.inPlace().withCommutative(false));
        } else if (collective != Collective.BARRIER) {
            calls.add(Call.of(collective, ranks, count, 0));
            calls.add(plain.withArguments(plain.root(), Arguments.of(1, 12L * count)));
            calls.add(plain.withArguments(ranks - 1, Arguments.of(12 * count, 1)));
        }
        if (collective.hasTwoSides()) {
            calls.add(plain.withArguments(0, plain.common().withSend(1, 12L * count)));
            calls.add(plain.withCommon(plain.common().withSend(12 * count, 1)));
        }
        if (collective == Collective.SCATTER) {
            for (long type : new long[] {0, Arguments.NULL_POINTER}) {
                calls.add(
                        plain.withCommon(plain.common().withSend(0, type)).withArguments(plain.root(), plain.common()));
            }
        }
        return calls;
    }
}
