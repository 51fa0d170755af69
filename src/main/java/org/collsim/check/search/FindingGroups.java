package org.collsim.check.search;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/** Collects faults and groups their repeats, so that only one of each group is ever put into words. */
final class FindingGroups {
    /** The variant of the fault that drops the file, which is listed before all others. */
    static final String DROP_CAUSE = "cause";

    /** A few faults of a kind are each worth a look; more are a pattern. */
    private static final int MOST_SHOWN_APART = 3;

    /** What to say of a fault. */
    record Wording(String message, String remedy, Optional<Witness> witness) {
        public Wording(String message, String remedy) {
            this(message, remedy, Optional.empty());
        }
    }

    /**
     * Faults of equal keys are one finding.
     *
     * @param variant tells apart faults of one code that have different remedies
     */
    record Topic(Code code, Severity severity, String variant) {}

    private record Fault(Location location, int line, long size, Supplier<Wording> wording) {}

    /** @param source a rule file or a setting, since repeats are listed by their lines alone */
    private record GroupKey(Topic topic, Object source) {}

    private static final class Repeats {
        final List<Fault> shown = new ArrayList<>();
        final BitSet lines = new BitSet();
        boolean merged;
    }

    final Optional<Baseline> baseline;
    private final Configuration configuration;
    private final Optional<RuleText> text;
    private final Set<Code> ignored;
    private final Map<RuleText, Suppressions> silences = new HashMap<>();
    private final Map<GroupKey, Repeats> groups = new LinkedHashMap<>();
    private int silenced;

    FindingGroups(Configuration configuration, CheckOptions options, Optional<Baseline> baseline) {
        this.baseline = baseline;
        this.configuration = configuration;
        text = configuration.rules().map(RuleFile::text);
        ignored = options.ignored();
        text.ifPresent(file -> silences.put(file, new Suppressions(file)));
        configuration.hanRules().ifPresent(file -> silences.put(file.text(), new Suppressions(file.text())));
    }

    /** Adds a fault that is shown by itself unless it has many repeats, which the first then stands for. */
    void add(Topic key, Location location, Supplier<Wording> wording) {
        Repeats group = admit(key, location);
        if (group == null) {
            return;
        }
        int line = line(location);
        if (!group.merged && !group.lines.get(line)) {
            group.shown.add(new Fault(location, line, 0, wording));
        }
        group.lines.set(line);
        if (group.shown.size() > MOST_SHOWN_APART) {
            group.merged = true;
            group.shown.subList(1, group.shown.size()).clear();
        }
    }

    /** Adds a fault of a group for which the smallest stands, such as the one with the smallest witness. False if it is silenced. */
    boolean addSmallest(Topic key, Location location, long size, Supplier<Wording> wording) {
        Repeats group = admit(key, location);
        if (group == null) {
            return false;
        }
        group.merged = true;
        group.lines.set(line(location));
        if (group.shown.isEmpty() || size < group.shown.getFirst().size) {
            group.shown.clear();
            group.shown.add(new Fault(location, line(location), size, wording));
        }
        return true;
    }

    /** Adds a fault at an offset of tuned's file, where the first one in the file stands for its group. */
    void addEarliest(Topic key, int offset, Supplier<Wording> wording) {
        addSmallest(key, Location.at(offset), offset, wording);
    }

    /** Notes one more place of a fault that has been added. */
    void addRepeat(Topic key, Location location) {
        Repeats group = admit(key, location);
        if (group != null) {
            group.lines.set(line(location));
        }
    }

    /** Whether only new findings count, and this one would not be. */
    boolean isOld(Topic key, Location location) {
        return baseline.filter(seen -> seen.isOld(key, location)).isPresent();
    }

    CheckResult result(List<FaultCase> knownFaults, List<BrokenCalls> broken) {
        List<Finding> first = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        groups.forEach((own, group) -> {
            Topic key = own.topic;
            for (Fault fault : group.shown) {
                Wording wording = fault.wording.get();
                List<Integer> others = group.merged && fault.line > 0
                        ? group.lines.stream()
                                .filter(line -> line != fault.line && line > 0)
                                .boxed()
                                .toList()
                        : List.of();
                (key.variant.startsWith(DROP_CAUSE) ? first : findings)
                        .add(new Finding(
                                key.code,
                                key.severity,
                                fault.location.place(text),
                                wording.message,
                                wording.remedy,
                                wording.witness,
                                others));
            }
        });
        findings.sort(
                comparing(Finding::severity).thenComparing(this::isInHanFile).thenComparingInt(Finding::line));
        findings.addAll(0, first);
        return new CheckResult(configuration, findings, silenced, knownFaults, broken);
    }

    private boolean isInHanFile(Finding finding) {
        return configuration
                .hanRules()
                .filter(file -> file.text().name().equals(finding.place().file()))
                .isPresent();
    }

    private @Nullable Repeats admit(Topic key, Location location) {
        baseline.ifPresent(seen -> seen.add(key, location));
        if (isOld(key, location)) {
            return null;
        }
        RuleText file = location.text(text).orElse(null);
        boolean silent = ignored.contains(key.code);
        for (Map.Entry<RuleText, Suppressions> each : silences.entrySet()) {
            // Either file may silence a finding about a setting.
            silent |= (file == null || file.equals(each.getKey()))
                    && each.getValue().covers(key.code, line(location));
        }
        if (silent) {
            silenced++;
            return null;
        }
        return groups.computeIfAbsent(new GroupKey(key, file == null ? location : file), _ -> new Repeats());
    }

    /** The line in its rule file, or 0. */
    private int line(Location location) {
        return location.setting() == null ? location.text(text).orElseThrow().line(location.offset()) : 0;
    }
}
