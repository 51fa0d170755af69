package org.collsim.select;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Routine;
import org.collsim.catalogue.SubCall;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Prognosis.Part;
import org.collsim.select.Prognosis.Trouble;
import org.collsim.select.component.Shortcuts;
import org.jspecify.annotations.Nullable;

/** The one walk through selection, fallbacks and sub-calls, which grows a {@link Prognosis}. */
final class Judge {

    private final Selector selector;
    private final Release release;
    private final Call call;
    private final List<Part> parts = new ArrayList<>();
    private @Nullable Trouble trouble;
    private boolean settled = true;

    private Judge(Selector selector, Call call) {
        this.selector = selector;
        this.call = call;
        release = selector.release();
    }

    static Prognosis of(Selector selector, Call call, @Nullable Selection imposed) {
        Judge judge = new Judge(selector, call.placed(selector.configuration().layout()));
        judge.walk(imposed);
        if (judge.trouble == null && imposed == null && selector.configuration().mayCorruptHeap()) {
            judge.trouble = Trouble.early(
                    call.collective(),
                    judge.parts.get(0).selection(),
                    EnumSet.of(Outcome.OK, Outcome.CRASH),
                    "reading the rule file's huge count may corrupt the heap");
        }
        return judge.result(Optional.empty());
    }

    private Prognosis result(Optional<SubCall> madeAs) {
        return new Prognosis(call, madeAs, List.copyOf(parts), Optional.ofNullable(trouble), settled);
    }

    private void walk(@Nullable Selection imposed) {
        for (int rank : call.distinctRanks()) {
            Selection selection = imposed == null
                    ? selector.select(call, rank)
                    : Objects.requireNonNullElse(Shortcuts.of(release, call, rank), imposed);
            Routine entered = selection.atBest().routine().orElse(null);
            Part part = new Part(
                    rank, selection, entered == null ? List.of() : entered.fallbacks(release, call, rank), List.of());
            Trouble.of(release, call.collective(), selection).ifPresent(this::meet);
            parts.add(part.running().isEmpty() ? part : run(part, part.running().get()));
            settled &= part.running().equals(parts.get(0).running())
                    && movesAlike(rank, parts.get(0).rank());
        }
    }

    /** Ranks that run the same algorithm share its sub-calls. */
    private Part run(Part part, Routine routine) {
        for (Part earlier : parts) {
            if (earlier.running().equals(part.running())) {
                return new Part(part.rank(), part.selection(), part.fallbacks(), earlier.nested());
            }
        }
        routine.failure(release, call)
                .ifPresent(failure -> meet(Trouble.of(call.collective(), part.selection(), failure)));
        List<Prognosis> nested = new ArrayList<>();
        for (SubCall sub : routine.subCalls(release, call)) {
            Judge inner = new Judge(selector.on(sub.on()), sub.call());
            inner.walk(null);
            nested.add(inner.result(Optional.of(sub)));
            settled &= inner.settled;
            if (inner.trouble != null) {
                passedUp(sub, inner.trouble).ifPresent(this::meet);
            }
        }
        return new Part(part.rank(), part.selection(), part.fallbacks(), List.copyOf(nested));
    }

    /** A wrong result is noticed last, so anything that stops the call later takes its place. */
    private void meet(Trouble next) {
        Set<Outcome> onlyWrong = Set.of(Outcome.WRONG);
        if (trouble == null
                || (trouble.outcomes().equals(onlyWrong) && !next.outcomes().equals(onlyWrong))) {
            trouble = next;
        }
    }

    /** If nobody looks at an error code, the data is simply missing, if there is any. */
    private static Optional<Trouble> passedUp(SubCall sub, Trouble inner) {
        boolean dropped = !sub.errorChecked() && inner.outcomes().stream().anyMatch(Outcome::isError);
        boolean moves = sub.call().blockBytes() > 0 || sub.call().collective() == Collective.BARRIER;
        Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
        for (Outcome outcome : inner.outcomes()) {
            outcomes.add(!dropped || !outcome.isError() ? outcome : moves ? Outcome.WRONG : Outcome.OK);
        }
        List<SubCall> path = new ArrayList<>(List.of(sub));
        path.addAll(inner.path());
        return outcomes.equals(Set.of(Outcome.OK))
                ? Optional.empty()
                : Optional.of(new Trouble(
                        inner.collective(),
                        inner.selection(),
                        inner.hazard(),
                        Collections.unmodifiableSet(outcomes),
                        inner.why() + (dropped ? ", and the error is dropped" : ""),
                        inner.fault(),
                        List.copyOf(path)));
    }

    /** Whether two ranks describe the data that matters on them by the same count and type. */
    private boolean movesAlike(int rank, int other) {
        Arguments plain = call.significant(other);
        return call.isUniform() || (call.significant(rank).equals(plain) && plain.sendCount() == plain.recvCount());
    }
}
