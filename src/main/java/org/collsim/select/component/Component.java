package org.collsim.select.component;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.collsim.mpi.Collective;
import org.collsim.release.Versions;

/** Those that can serve a collective on more than one rank, in the order in which equal priorities win. */
enum Component {
    HCOLL("3.1-5.0", 90, EnumSet.complementOf(EnumSet.of(EXSCAN, GATHER, SCAN, SCATTER))),
    UCC("4.1.4-", 10, EnumSet.complementOf(EnumSet.of(EXSCAN, SCAN))),
    ACOLL("6.0-", 0, EnumSet.of(ALLGATHER, ALLREDUCE, ALLTOALL, BARRIER, BCAST, GATHER, REDUCE)),
    ADAPT("4.1-", 0, EnumSet.of(BCAST, REDUCE)),
    BASIC("-", 10, EnumSet.allOf(Collective.class)),
    HAN("4.1-", 0, EnumSet.of(ALLGATHER, ALLREDUCE, ALLTOALL, ALLTOALLV, BARRIER, BCAST, GATHER, REDUCE, SCATTER)),
    LIBNBC("3.1-", 10, EnumSet.noneOf(Collective.class)),
    SM("-5.0", 0, EnumSet.of(ALLREDUCE, BARRIER, BCAST, REDUCE)),
    XHC("6.0-", 0, EnumSet.of(ALLREDUCE, BARRIER, BCAST, REDUCE)),
    TUNED("-", 30, EnumSet.allOf(Collective.class));

    final String label = name().toLowerCase(Locale.ROOT);
    final Versions releases;
    final int priority;
    private final Set<Collective> offers;

    Component(String releases, int priority, Set<Collective> offers) {
        this.releases = Versions.of(releases);
        this.priority = priority;
        this.offers = offers;
    }

    boolean offers(Collective collective, boolean blocking) {
        return blocking
                ? offers.contains(collective)
                : this == LIBNBC || ((this == ADAPT || this == HCOLL || this == UCC) && offers.contains(collective));
    }
}
