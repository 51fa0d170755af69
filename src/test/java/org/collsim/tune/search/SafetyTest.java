package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.check.CheckOptions;
import org.collsim.check.Severity;
import org.collsim.check.search.Checker;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier;
import org.collsim.timings.Measurements;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tempts the tuner with timings in which each algorithm wins in turn, and executes legal calls under its rules. */
class SafetyTest {
    private static final int TURNS = 5;
    private static final TuneOptions ASSUME_ALL = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));

    @ParameterizedTest
    @ValueSource(strings = {"4.0.3", "4.1.2", "5.0.11", "6.0"})
    void noLegalCallFailsThroughTheDefaultOutput(String version) {
        Configuration untuned = Configuration.of(version);
        for (int turn = 0; turn < TURNS; turn++) {
            Tuning tuning = Tuner.tune(untuned, MadeUp.rotating(untuned, turn), TuneOptions.SAFE);
            assertThat(tuning.rules()).isGreaterThan(15);
            assertThat(broken(untuned, tuning, EnumSet.allOf(Collective.class))).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.2", "5.0.11", "6.0"})
    void validTypesUnlocksRulesThatOnlyANullTypeBreaks(String version) {
        Configuration untuned = Configuration.of(version);
        Set<Collective> guarded = EnumSet.of(
                Collective.ALLGATHER,
                Collective.ALLGATHERV,
                Collective.ALLTOALL,
                Collective.GATHER,
                Collective.SCATTER);
        for (int turn = 0; turn < 2; turn++) {
            Measurements timings = MadeUp.rotating(untuned, turn);
            Tuning safe = Tuner.tune(untuned, timings, TuneOptions.SAFE);
            assertThat(guarded)
                    .allMatch(collective -> safe.parts().get(collective).rules() == 0);
            assertThat(safe.unlocked().get(Assumption.VALID_TYPES).byCollective())
                    .containsKey(Collective.ALLTOALL);
            Tuning valid = Tuner.tune(untuned, timings, TuneOptions.SAFE.withAssumed(Set.of(Assumption.VALID_TYPES)));
            assertThat(broken(untuned, valid, guarded))
                    .isNotEmpty()
                    .allMatch(call -> call.common().sendTypeBytes() == Arguments.NULL_POINTER);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.4", "4.0.3", "4.1.2", "5.0.5"})
    void noRuleMeetsAFaultOnAnyRankCountThatItServes(String version) {
        Configuration untuned = Configuration.of(version);
        for (int turn = 0; turn < TURNS; turn++) {
            Selector selector = Selector.of(Tuner.tune(untuned, MadeUp.rotating(untuned, turn), ASSUME_ALL)
                    .configuration());
            for (Collective collective : Collective.values()) {
                for (int ranks = 2; ranks < 24; ranks++) {
                    for (int count : new int[] {2, 10, 29, 100}) {
                        for (CallKind kind : CallKind.of(collective, ASSUME_ALL.assumed())) {
                            Call call = kind.apply(Call.of(collective, ranks, count, 4));
                            if (selector.select(call) instanceof Selection.Tuned by
                                    && !(by.origin() instanceof Origin.Fixed)) {
                                Choice executed = Fallbacks.executed(untuned.release(), by.choice(), call, 0);
                                assertThat(executed.failure(untuned.release(), call))
                                        .as("%s %s", executed, call)
                                        .isEmpty();
                            }
                        }
                    }
                }
            }
        }
    }

    @Test
    void theSameCallsDoFailOnceEverythingIsAssumed() {
        Configuration untuned = Configuration.of("5.0.11");
        Set<Collective> risky =
                EnumSet.of(Collective.ALLGATHER, Collective.ALLREDUCE, Collective.BCAST, Collective.GATHER);
        assertThat(IntStream.range(0, 2)
                        .mapToObj(turn -> Tuner.tune(untuned, MadeUp.rotating(untuned, turn), ASSUME_ALL))
                        .flatMap(tuning -> broken(untuned, tuning, risky).stream()))
                .extracting(Call::collective)
                .containsAll(risky);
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

    static boolean works(Selector selector, Call call) {
        try {
            return Verifier.verify(selector, call).outcome() == Outcome.OK;
        } catch (IllegalStateException basic) {
            return true;
        }
    }

    /** Written apart from {@link CallKind}, so that a kind of call which that forgets shows here. */
    static List<Call> legalCalls(Collective collective, int ranks, int count) {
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
            if (!collective.isRooted()) {
                calls.add(plain.withCommon(plain.common().withInPlace(true).withSend(0, Arguments.NULL_POINTER)));
            }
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
