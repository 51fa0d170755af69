package org.collsim.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.Communicator;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.outline.Outline;
import org.collsim.select.Cell;
import org.collsim.select.Configuration;
import org.collsim.select.FailingRegions;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** The configuration under check, and the views of it that the checks share. */
public final class Subject {
    /** A selector with its cells, which several checks walk. */
    public final class View {
        public final Selector selector;

        /** False for the configuration as it would be once mended, whose failures nobody can reproduce yet. */
        public final boolean real;

        /** Whether the user gave no layout, and this one stands for some of those that a job may have. */
        public final boolean drawn;

        public final FailingRegions failing;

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

        public View on(Layout layout) {
            return new View(failing.on(Communicator.SAME, layout), real, true);
        }

        public Layout layout() {
            return selector.configuration().layout();
        }

        public List<Cell> cells(Collective collective) {
            return cells.computeIfAbsent(collective, key -> selector.cells(calls(key)));
        }

        /** Whether the user's settings reach the collective, so that it may differ from an untuned one. */
        public boolean touches(Collective collective) {
            Configuration own = selector.configuration();
            boolean radix = collective == Collective.BCAST
                    && own.parameters()
                            .find(TunedParameters.KNOMIAL_RADIX)
                            .filter(Setting::isExplicit)
                            .isPresent();
            return radix
                    || (own.tuned().useDynamicRules()
                            && (own.tuned().forcedId(collective) != 0
                                    || own.rules()
                                            .flatMap(file -> file.section(collective))
                                            .isPresent()));
        }

        /** Starts a consequence, if it is not one yet. */
        public String proviso() {
            return real ? "" : "once the file takes effect, ";
        }
    }

    public final Configuration configuration;
    public final Release release;
    public final CheckOptions options;
    public final FindingGroups findings;
    public final Optional<Outline> outline;

    /** The configuration as it is, and then as it was meant if its file has no effect. */
    public final List<View> views = new ArrayList<>();

    /** The release's own bugs that need no tuning. */
    public final List<FaultCase> knownFaults = new ArrayList<>();

    /** The rows of the profile that fail because of the settings. */
    public final List<BrokenCalls> broken = new ArrayList<>();

    /** What was checked before, if only the new findings count. */
    public final Optional<Subject> older;

    private final Selector untuned;

    Subject(Configuration configuration, CheckOptions options, Optional<Subject> older) {
        this.older = older;
        this.configuration = configuration;
        this.options = options;
        release = configuration.release();
        outline = configuration.rules().map(Outline::of);
        findings = new FindingGroups(
                configuration,
                options,
                options.older()
                        .map(unused ->
                                new Baseline(configuration, meant(), older.flatMap(old -> old.findings.baseline))));
        views.add(new View(configuration, true));
        Configuration bare = Configuration.of(release).withLayout(configuration.layout());
        untuned = Selector.of(actual().hanIsOn() ? bare.with("coll_han_priority", "100") : bare.withoutHan());
        boolean loads = configuration.rules().filter(RuleFile::loads).isPresent();
        if (meant().isPresent() && !(loads && configuration.tuned().useDynamicRules())) {
            Configuration mended = configuration.with(TunedParameters.USE_DYNAMIC_RULES, "1");
            views.add(new View(loads ? mended : mended.withRules(meant().get()), false));
        }
    }

    /** The rule file as its author meant it. */
    public Optional<RuleFile> meant() {
        return outline.flatMap(Outline::meant);
    }

    public Selector actual() {
        return views.get(0).selector;
    }

    /** The same release and layout with nothing set, but for han being on or off. What fails there too is not the user's doing. */
    public Selector untuned() {
        return untuned;
    }

    public boolean assumes(Assumption assumption) {
        return assumption.followsFrom(options.assumed());
    }

    /** The calls that the user cares about. */
    public Region calls(Collective collective) {
        Region region = Region.all(collective).narrow(Measure.RANKS, Interval.upTo(options.maxRanks()));
        return assumes(Assumption.COMMUTATIVE) ? region.narrow(Measure.COMMUTATIVE, Interval.of(1)) : region;
    }

    /** The rule or the setting behind a selection; empty for the fixed decision. */
    public Optional<Culprit> spot(Selection selection) {
        return selection.decidedBy().flatMap(this::spot);
    }

    public Optional<Culprit> spot(Origin origin) {
        if (origin instanceof Origin.FromHanEntry han) {
            return configuration
                    .hanRules()
                    .map(file -> Culprit.in(file.text(), han.entry().offset()));
        }
        return origin instanceof Origin.FromRule rule
                ? Optional.of(Culprit.at(rule.rule().offset()))
                : origin instanceof Origin.Forced forced ? Optional.of(Culprit.of(forced.setting())) : Optional.empty();
    }

    /** The winning setting of the first of these names that somebody set, or else that a dump shows as a default. */
    public Optional<Culprit> spotOf(String... names) {
        return Stream.of(names)
                .flatMap(name -> configuration.parameters().find(name).stream())
                .filter(setting -> setting.source() != Setting.Source.IMPLIED)
                .min(Comparator.comparing(setting -> !setting.isExplicit()))
                .map(Culprit::of);
    }
}
