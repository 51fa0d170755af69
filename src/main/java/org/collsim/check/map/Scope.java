package org.collsim.check.map;

import static java.util.Comparator.comparingLong;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;
import org.collsim.select.Region;
import org.collsim.select.RegionWords;

/**
 * The workload: the calls that a user cares about, in every job that covers more than one.
 *
 * @param ranks ascending and disjoint; numbers named one by one stay apart, so that a map draws each
 * @param assumed the kinds of call that the user's programs never make
 * @param profile if there is one, only its calls count
 * @param buffers {@code GPU} if the calls may have their buffers in GPU memory, as well as in host memory
 */
public record Scope(
        List<Collective> collectives,
        List<Interval> ranks,
        Set<Assumption> assumed,
        Optional<Profile> profile,
        BufferKind buffers) {

    /** Every call. */
    public static final Scope ALL = new Scope(Collective.ALL, List.of(Interval.ANY_RANKS), Set.of(), Optional.empty());

    public Scope {
        collectives = List.copyOf(collectives);
        assumed = Set.copyOf(assumed);
        ranks = joined(ranks, 0);
        if (profile.isPresent()) {
            profile.get().requireKept(assumed);
        }
        if (ranks.isEmpty()) {
            throw new InputException("no number of ranks is left; tuned serves communicators of 2 ranks or more");
        }
    }

    public Scope(
            List<Collective> collectives, List<Interval> ranks, Set<Assumption> assumed, Optional<Profile> profile) {
        this(collectives, ranks, assumed, profile, BufferKind.HOST);
    }

    public Scope withBuffers(BufferKind kind) {
        return new Scope(collectives, ranks, assumed, profile, kind);
    }

    public Scope withCollectives(Collection<Collective> only) {
        return new Scope(List.copyOf(EnumSet.copyOf(only)), ranks, assumed, profile, buffers);
    }

    public Scope withRanks(List<Interval> only) {
        return new Scope(collectives, only, assumed, profile, buffers);
    }

    /** Leaves out the communicators with more ranks than that. */
    public Scope withMaxRanks(int most) {
        return withRanks(
                ranks.stream().map(each -> each.intersect(Interval.upTo(most))).toList());
    }

    public Scope assuming(Set<Assumption> promises) {
        return new Scope(collectives, ranks, promises, profile, buffers);
    }

    /** Leaves out the collectives and ranks that an application does not use. */
    public Scope withProfile(Profile used) {
        Set<Collective> called = EnumSet.noneOf(Collective.class);
        Set<Interval> sizes = new HashSet<>();
        for (ProfiledCalls row : Stream.concat(used.rows().stream(), used.nonBlocking().stream())
                .filter(this::reaches)
                .toList()) {
            called.add(row.call().collective());
            ranks.forEach(each -> sizes.add(each.intersect(row.region().ranks())));
        }
        if (called.isEmpty()) {
            throw new InputException(used.name() + " has no call of the collectives and ranks that are asked for");
        }
        return new Scope(List.copyOf(called), List.copyOf(sizes), assumed, Optional.of(used), buffers);
    }

    /** The rows of the profile that lie within the collectives and ranks; none without a profile. */
    public List<ProfiledCalls> profiled() {
        return profile.stream()
                .flatMap(used -> used.rows().stream())
                .filter(this::reaches)
                .toList();
    }

    /** Whether reductions with a non-commutative operation are left out. */
    public boolean commutativeOnly() {
        return assumed.contains(Assumption.COMMUTATIVE);
    }

    public int maxRanks() {
        return (int) ranks.getLast().max();
    }

    public boolean contains(Collective collective, int commSize) {
        for (Interval each : ranks) {
            if (each.contains(commSize)) {
                return collectives.contains(collective);
            }
        }
        return false;
    }

    /** Refuses a listed layout whose one number of ranks is left out, since an empty answer would read as a good one. */
    public void requireFits(Layout layout) {
        int listed = layout.listedRanks().orElse(0);
        if (listed > 0 && ranks.stream().noneMatch(each -> each.contains(listed))) {
            throw new InputException(
                    "the layout has " + Words.count(listed, "rank") + ", but the question is about " + describeRanks());
        }
    }

    /** Such as {@code 4 ranks and 8 to 16 ranks}. */
    public String describeRanks() {
        return Words.list(joined(ranks, 1).stream().map(RegionWords::ranks).toList(), "and");
    }

    /** One region for each range of ranks, or with a profile for each of its rows; those may overlap. */
    public List<Region> regions(Collective collective) {
        Region calls = Region.all(collective).atLeast(COMMUTATIVE, commutativeOnly() ? 1 : 0);
        List<Region> regions =
                ranks.stream().map(each -> calls.narrow(RANKS, each)).toList();
        return profile.isEmpty()
                ? regions
                : profiled().stream()
                        .filter(row -> row.call().collective() == collective)
                        .flatMap(row -> regions.stream().map(row.region()::intersect))
                        .distinct()
                        .filter(region -> !region.isEmpty())
                        .toList();
    }

    /** @param reach 0 joins ranges that overlap, and 1 also those that touch */
    private static List<Interval> joined(List<Interval> ranks, int reach) {

        List<Interval> joined = new ArrayList<>();
        for (Interval each : ranks.stream().sorted(comparingLong(Interval::min)).toList()) {
            Interval next = each.intersect(Interval.ANY_RANKS);
            if (next.isEmpty()) {
                continue;
            }
            if (!joined.isEmpty() && next.min() <= joined.getLast().max() + reach) {
                next = next.hull(joined.removeLast());
            }
            joined.add(next);
        }
        return List.copyOf(joined);
    }

    private boolean reaches(ProfiledCalls row) {
        return row.bucket()
                .map(region -> collectives.contains(region.collective())
                        && ranks.stream()
                                .anyMatch(
                                        each -> !each.intersect(region.ranks()).isEmpty()))
                .orElseGet(() -> contains(row.call().collective(), row.call().commSize()));
    }
}
