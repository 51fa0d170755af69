package org.collsim.catalogue;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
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

    Versions releases();

    /** Every way in which such a call may end; {@code OK} is among them if that depends on the transport. */
    Set<Outcome> outcomes();

    /** A clause that names the cause, and starts with "it". */
    String why();

    /** Such as {@code open-mpi/ompi#10066}, or a commit; empty if no release mends it. */
    String upstream();

    /** Whether it was seen on a real install, and not only read. */
    boolean wasRun();

    /** The first later release from which on its line is without it. */
    default Optional<Release> mendedIn(Release release) {
        List<Release> later =
                Release.all().stream().dropWhile(each -> !each.equals(release)).toList();
        return IntStream.range(0, later.size())
                .filter(i -> later.subList(i, later.size()).stream()
                        .noneMatch(each -> each.line().equals(later.get(i).line()) && each.has(releases())))
                .mapToObj(later::get)
                .findFirst();
    }

    /** Such as {@code mended in 4.1.3 (open-mpi/ompi#10066)}, for a release that has it. */
    default String mending(Release release) {
        return mendedIn(release)
                        .map(later -> "mended in " + later + (upstream().isEmpty() ? "" : " (" + upstream() + ")"))
                        .orElse("no release mends it")
                + (wasRun() ? "" : "; read from the source, not run");
    }
}
