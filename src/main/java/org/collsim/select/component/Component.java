package org.collsim.select.component;

import java.util.List;
import java.util.Locale;
import org.collsim.mca.ParameterNames;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** Those that can serve a collective on more than one rank, in the order in which equal priorities win. */
enum Component {
    HCOLL(
            "3.1-5.0",
            90,
            "- barrier bcast reduce allreduce allgather allgatherv alltoall alltoallv",
            "4.1- reduce_scatter reduce_scatter_block"),
    UCC(
            "4.1.4-",
            10,
            "- barrier bcast reduce allreduce allgather allgatherv alltoall alltoallv",
            "4.1.7- reduce_scatter_block",
            "5.0- gather scatter reduce_scatter"),
    ACOLL("6.0-", 0, "- barrier bcast reduce allreduce allgather alltoall gather"),
    ADAPT("4.1-", 0, "- bcast reduce"),
    BASIC("-", 10),
    HAN("4.1-", 0, "- barrier bcast reduce allreduce allgather alltoall alltoallv gather scatter"),
    LIBNBC("3.1-", 10),
    SM("-5.0", 0, "- barrier bcast reduce allreduce"),
    XHC("6.0-", 0, "- barrier bcast reduce allreduce"),
    TUNED("-", 30);

    final String label = name().toLowerCase(Locale.ROOT);
    final Versions releases;
    final int priority;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> offers;

    /** @param offers rows of releases and the collectives that they have; no rows stand for all */
    Component(String releases, int priority, String... offers) {
        this.releases = Versions.of(releases);
        this.priority = priority;
        this.offers = List.of(offers);
    }

    boolean offers(Release release, Collective collective, boolean blocking) {
        boolean inThatForm = switch (this) {
            case LIBNBC -> !blocking;
            case ADAPT, UCC -> true;
            case HCOLL ->
                blocking
                        || !(collective == Collective.ALLTOALL
                                || collective.toString().startsWith("reduce_scatter"));
            default -> blocking;
        };
        return inThatForm
                && (offers.isEmpty() || ParameterNames.wordsOf(release, offers).contains(collective.toString()));
    }
}
