package org.collsim.select.other;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.Versions;
import org.collsim.select.Components;
import org.collsim.select.Components.Component;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.Selection.OtherComponent;
import org.collsim.select.Selector;

/**
 * A collective of MPI's that no rule reaches and collsim does not run: those on neighbours, and every persistent one. All that is known of it is which component serves it, unless it has a
 * {@link #twin()}.
 *
 * @param base its blocking form, such as {@code neighbor_alltoall}
 */
public record OtherCollective(String base, boolean nonBlocking, boolean persistent) {
    private static final List<String> UNTUNED = List.of(
            "neighbor_allgather",
            "neighbor_allgatherv",
            "neighbor_alltoall",
            "neighbor_alltoallv",
            "neighbor_alltoallw");
    private static final Pattern NAME = Pattern.compile("(?:mpix?_)?(i?)(\\w+?)(_init)?");

    /** Empty for a name that is no collective, or is one of a {@code Call}'s. */
    public static Optional<OtherCollective> find(String name) {
        Matcher parts = NAME.matcher(name.strip().toLowerCase(Locale.ROOT).replace('-', '_'));
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean nonBlocking = !parts.group(1).isEmpty();
        boolean persistent = parts.group(3) != null;
        return Optional.of(parts.group(2))
                .filter(UNTUNED::contains)
                .or(() -> Collective.find(parts.group(2))
                        .filter(any -> persistent)
                        .map(Collective::toString))
                .filter(any -> !(nonBlocking && persistent))
                .map(base -> new OtherCollective(base, nonBlocking, persistent));
    }

    /** For a persistent collective, the one whose modelled non-blocking schedule libnbc also builds for it. */
    public Optional<Collective> twin() {
        return Collective.find(base)
                .filter(known -> persistent && !NbcAlgorithm.of(known).isEmpty());
    }

    /** Whether it ends as a call of its twin does, which takes libnbc to serve both. */
    public boolean runsAs(Selector selector, Call twin) {
        return select(selector, twin.commSize(), twin.layout()).isBy(Component.LIBNBC)
                && selector.select(twin).component().matches("libnbc|");
    }

    /** Who serves it on so many ranks under a layout, or else under the configuration's. */
    public Selection select(Selector selector, int commSize, Layout own) {
        Release release = selector.release();
        Layout layout = own.or(selector.configuration().layout());
        layout.requireServes(commSize);
        if (selector.startupFailure().isPresent()) {
            return selector.startupFailure().get();
        }

        if (!release.has(Versions.of(persistent ? "4.0-" : "3.1-"))) {
            return new Bypassed("Open MPI " + release + " has no " + this);
        }
        Components components = new Components(selector.configuration(), Communicator.SAME);
        Component component = commSize > 1
                        && Collective.find(base)
                                .filter(components::uccTakesPersistent)
                                .isPresent()
                ? Component.UCC
                : nonBlocking || persistent ? Component.LIBNBC : Component.BASIC;
        return new OtherComponent(
                component, "tuned does not offer " + this + ", and no rule of its file applies", false);
    }

    @Override
    public String toString() {
        return (nonBlocking ? "i" : "") + base + (persistent ? "_init" : "");
    }
}
