package org.collsim.check.search;

import static java.util.Comparator.comparing;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.check.Code;
import org.collsim.check.Severity;
import org.collsim.check.map.Scope;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.outline.Outline;
import org.collsim.select.Configuration;
import org.collsim.select.FailingRegions;
import org.collsim.select.Origin;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Origin.FromHanEntry;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** The configuration under check, and the views of it that the checks share. */
final class CheckContext {
    /** A selector with its cells, which several checks walk. */
    final class View {
        final Selector selector;

        /** False for the configuration as it would be once fixed, whose failures nobody can reproduce yet. */
        final boolean real;

        /** Whether the user gave no layout, and this one stands for some of those that a job may have. */
        final boolean drawn;

        final FailingRegions failing;

        private final Map<Collective, List<Cell>> cells = new EnumMap<>(Collective.class);

        private View(FailingRegions failing, boolean real, boolean drawn) {
            selector = failing.selector();
            this.failing = failing;
            this.real = real;
            this.drawn = drawn;
        }

        View(Configuration configuration, boolean real) {
            this(new FailingRegions(Selector.of(configuration)), real, false);
        }

        View on(Layout layout) {
            return new View(failing.on(Communicator.SAME, layout), real, true);
        }

        Layout layout() {
            return selector.configuration().layout();
        }

        List<Cell> cells(Collective collective) {
            return cells.computeIfAbsent(collective, key -> selector.cells(calls(key)));
        }

        /** Whether the user's settings reach the collective, so that it may differ from an untuned one. */
        boolean touches(Collective collective) {
            Configuration own = selector.configuration();
            boolean radix = collective == BCAST
                    && own.parameters()
                            .find(TunedParameters.KNOMIAL_RADIX)
                            .filter(Setting::isExplicit)
                            .isPresent();
            return radix
                    || (own.tuned().useDynamicRules()
                            && (own.tuned().forcedId(collective) != 0
                                    || own.section(collective).isPresent()));
        }

        /** The words that begin a message about a failure which only shows after the file is fixed; else empty. */
        String proviso() {
            return real ? "" : "once the file takes effect, ";
        }
    }

    final Configuration configuration;
    final Release release;
    final Scope scope;
    final FindingGroups findings;
    final Optional<Outline> outline;

    /** The configuration as it is, and then as it was meant if its file has no effect. */
    final List<View> views = new ArrayList<>();

    /** The release's own bugs that need no tuning. */
    final List<FaultCase> knownFaults = new ArrayList<>();

    /** The rows of the profile that fail because of the settings. */
    final List<BrokenCalls> broken = new ArrayList<>();

    /** What was checked before, if only the new findings count. */
    final Optional<CheckContext> older;

    private final Selector untuned;

    CheckContext(Configuration configuration, CheckOptions options, Optional<CheckContext> older) {
        this.older = older;
        this.configuration = configuration;
        scope = options.scope();
        release = configuration.release();
        outline = configuration.rules().map(Outline::of);
        findings = new FindingGroups(
                configuration,
                options,
                options.older()
                        .map(_ -> new Baseline(configuration, meant(), older.flatMap(old -> old.findings.baseline))));
        views.add(new View(configuration, true));
        Configuration bare = Configuration.of(release).withLayout(configuration.layout());
        untuned = Selector.of(actual().hanIsOn() ? bare.with("coll_han_priority", "100") : bare.withoutHan());
        boolean loads = configuration.rules().filter(RuleFile::loads).isPresent();
        if (meant().isPresent() && !(loads && configuration.tuned().useDynamicRules())) {
            Configuration fixed = configuration.with(TunedParameters.USE_DYNAMIC_RULES, "1");
            views.add(new View(loads ? fixed : fixed.withRules(meant().get()), false));
        }
    }

    /** The rule file as its author meant it. */
    Optional<RuleFile> meant() {
        return outline.flatMap(Outline::meant);
    }

    Selector actual() {
        return views.getFirst().selector;
    }

    /** The same release and layout with nothing set, but for han being on or off. What fails there too is not the user's doing. */
    Selector untuned() {
        return untuned;
    }

    /** Adds a finding. A check that runs for every rule adds to {@link #findings} instead, so that only the shown ones are worded. */
    void report(Code code, Severity severity, Location location, String message, String remedy) {
        report(new Topic(code, severity, ""), location, message, remedy);
    }

    void report(Topic topic, Location location, String message, String remedy) {
        findings.add(topic, location, () -> new Wording(message, remedy));
    }

    boolean assumes(Assumption assumption) {
        return assumption.followsFrom(scope.assumed());
    }

    /** The kinds of call that no assumption rules out. */
    List<CallKind> kinds(Collective collective) {
        return CallKind.of(collective, scope.assumed());
    }

    /** The calls that the user cares about. */
    Region calls(Collective collective) {
        Region region = Region.all(collective).atMost(RANKS, scope.maxRanks());
        return assumes(Assumption.COMMUTATIVE) ? region.exactly(COMMUTATIVE, 1) : region;
    }

    /** The rule or the setting behind a selection; empty for the fixed decision. */
    Optional<Location> location(Selection selection) {
        return selection.decidedBy().flatMap(this::location);
    }

    Optional<Location> location(Origin origin) {
        return switch (origin) {
            case FromHanEntry han ->
                configuration
                        .hanRules()
                        .map(file -> Location.in(file.text(), han.entry().offset()));
            case FromRule rule -> Optional.of(Location.at(rule.rule().offset()));
            case Forced forced -> Optional.of(Location.of(forced.setting()));
            case Origin.Fixed _ -> Optional.empty();
        };
    }

    /** The winning setting of the first of these names that somebody set, or else that a dump shows as a default. */
    Optional<Location> locationOf(String... names) {
        return Stream.of(names)
                .flatMap(name -> configuration.parameters().find(name).stream())
                .filter(setting -> setting.source() != Setting.Source.IMPLIED)
                .min(comparing(setting -> !setting.isExplicit()))
                .map(Location::of);
    }
}
