package org.collsim.catalogue;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** A bug of Open MPI itself, kept as data: the calls that it hits, the releases that have it, and the upstream fix. */
public interface KnownFault {
    /** A stable name, such as {@code alltoallv-in-place-uneven}. */
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** That of its constant, since each table of faults is an enum. */
    String name();

    Hazard hazard();

    /** What every table says of a bug. */
    record BugFacts(Versions releases, Set<Outcome> outcomes, String why, String upstream, boolean wasRun) {
        /** @param fix such as {@code #10066} or {@code @fc40853b80}, or several of them */
        static BugFacts of(Trait releases, String fix, boolean wasRun, String why, Outcome... outcomes) {
            return new BugFacts(
                    releases.versions(),
                    Collections.unmodifiableSet(EnumSet.copyOf(List.of(outcomes))),
                    why,
                    fix.replaceAll("[#@]", "open-mpi/ompi$0"),
                    wasRun);
        }
    }

    BugFacts facts();

    default Versions releases() {
        return facts().releases();
    }

    default boolean isIn(Release release) {
        return release.has(releases());
    }

    /** Every way in which such a call may end; {@code OK} is among them if that depends on the transport. */
    default Set<Outcome> outcomes() {
        return facts().outcomes();
    }

    /** A clause that names the cause, and starts with "it". */
    default String why() {
        return facts().why();
    }

    /** Such as {@code open-mpi/ompi#10066}, or a commit; empty if no release fixes it. */
    default String upstream() {
        return facts().upstream();
    }

    /** Whether it was seen on a real install, and not only read. */
    default boolean wasRun() {
        return facts().wasRun();
    }

    /** What it does to a call that it hits. */
    default AlgorithmFailure failure() {
        return new AlgorithmFailure(hazard(), outcomes(), why(), Optional.of(this));
    }

    /** The first later release from which on its line is without it. */
    default Optional<Release> fixedIn(Release release) {
        List<Release> later =
                Release.all().stream().dropWhile(each -> !each.equals(release)).toList();
        return IntStream.range(0, later.size())
                .filter(i -> later.subList(i, later.size()).stream()
                        .noneMatch(each -> each.line().equals(later.get(i).line()) && isIn(each)))
                .mapToObj(later::get)
                .findFirst();
    }

    /** Such as {@code fixed in 4.1.3 (open-mpi/ompi#10066)}, for a release that has it. */
    default String fixStatus(Release release) {
        return fixedIn(release)
                        .map(later -> "fixed in " + later + (upstream().isEmpty() ? "" : " (" + upstream() + ")"))
                        .orElse("no release fixes it")
                + (wasRun() ? "" : "; from the source code, not tested");
    }
}
