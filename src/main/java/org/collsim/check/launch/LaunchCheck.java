package org.collsim.check.launch;

import static java.util.Comparator.comparing;
import static org.collsim.check.Code.CANNOT_TELL;
import static org.collsim.check.Code.DYNAMIC_RULES_OFF;
import static org.collsim.check.Code.LAUNCH_REFUSED;
import static org.collsim.check.Code.OUTCOME_UNKNOWN;
import static org.collsim.check.Code.PARAMETER_UNUSED;
import static org.collsim.check.Code.RANK_DISAGREEMENT;
import static org.collsim.check.Code.STARTUP_FAILS;
import static org.collsim.check.Code.TUNED_NOT_SELECTED;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Place;
import org.collsim.check.Severity;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.Caveat;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.mca.source.ParameterSources;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.site.Branch;
import org.collsim.site.Launch;
import org.collsim.site.Launches;
import org.collsim.transport.Transports;

/** Checks a configuration as one launch has it: up to its ranks, and with what reading its files left open. */
public final class LaunchCheck {
    private LaunchCheck() {}

    public static CheckResult check(Launch launch, Configuration configuration, CheckOptions options) {
        int ranks = launch.ranks() == 0 ? Integer.MAX_VALUE : Math.max(2, launch.ranks());
        CheckResult result = Checker.check(
                configuration,
                new CheckOptions(options.scope().withMaxRanks(ranks), options.ignored(), options.older()));
        List<Finding> findings = new ArrayList<>(result.findings());
        // No component but self serves a job of one rank.
        findings.removeIf(finding ->
                launch.ranks() == 1 && (finding.code() == OUTCOME_UNKNOWN || finding.code() == TUNED_NOT_SELECTED));
        List<Caveat> caveats = launch.caveats(configuration);
        for (Caveat caveat : caveats) {
            if (options.older().isEmpty() || caveat.kind() == CaveatKind.UNKNOWN) {
                findings.add(finding(caveat));
            }
            if (caveat.parameter().equals(TunedParameters.RULES_FILENAME)
                    && launch.sets(caveat.parameter())
                    && caveat.kind() == CaveatKind.UNKNOWN
                    && !configuration.tuned().useDynamicRules()) {
                findings.removeIf(finding -> finding.code() == DYNAMIC_RULES_OFF);
                findings.add(finding(
                        DYNAMIC_RULES_OFF,
                        ERROR,
                        caveat,
                        "dynamic rules are off, so Open MPI ignores the rule file",
                        "set " + TunedParameters.USE_DYNAMIC_RULES + " to 1"));
            }
        }
        boolean gateIsSet = configuration
                .parameters()
                .find(TunedParameters.USE_DYNAMIC_RULES)
                .filter(Setting::isExplicit)
                .isPresent();
        caveats.stream()
                .filter(caveat -> caveat.mayHideSettings() && !gateIsSet)
                .findFirst()
                .ifPresent(open -> findings.replaceAll(finding -> finding.code() == DYNAMIC_RULES_OFF
                        ? provided("unless " + open.place() + " switches them on", finding)
                        : finding));
        // A module or a scheduler means a cluster, whose network may need no btl.
        boolean onCluster = launch.version().isPresent() || launch.layout().isKnown();
        if (onCluster && Transports.of(configuration.parameters()).mayBeSparedByAnotherPml()) {
            findings.replaceAll(finding -> finding.code() == STARTUP_FAILS
                            && finding.severity() == ERROR
                            && Selector.of(configuration.withoutRules())
                                    .startupFailure()
                                    .isEmpty()
                    ? provided("unless pml ucx or cm finds its network", finding)
                    : finding);
        }
        disagreement(launch, configuration, ranks).ifPresent(findings::add);
        int before = findings.size();
        findings.removeIf(finding -> options.ignored().contains(finding.code()));
        findings.sort(comparing(Finding::severity));
        return new CheckResult(
                configuration,
                findings,
                result.silenced() + before - findings.size(),
                result.knownFaults(),
                result.broken());
    }

    /** The programs of one launch share MPI_COMM_WORLD, so they must select alike. */
    private static Optional<Finding> disagreement(Launch launch, Configuration first, int ranks) {
        ParameterSources sources = launch.sources();
        Function<Integer, Configuration> of =
                program -> launch.configuration(sources.parameters(first.release(), program), null, null)
                        .withLayout(first.layout());
        return IntStream.range(1, sources.programs().size())
                .boxed()
                .flatMap(program ->
                        Diff.between(of.apply(0), of.apply(program), Scope.ALL.withMaxRanks(ranks))
                                .differences()
                                .stream()
                                .limit(1)
                                .map(difference -> {
                                    Setting at = Stream.of(program, 0)
                                            .flatMap(each ->
                                                    sources.programs().get(each).all())
                                            .findFirst()
                                            .orElseThrow();
                                    return finding(
                                            RANK_DISAGREEMENT,
                                            ERROR,
                                            Caveat.of(CaveatKind.REFUSED, at, "", ""),
                                            "programs 1 and " + (program + 1)
                                                    + " of this launch get different settings, so their ranks run different algorithms of "
                                                    + difference.region().collective() + " and can hang",
                                            "give all programs the same settings, with --mca before the first");
                                }))
                .findFirst();
    }

    /**
     * Names the condition in each finding that only some branches of a script have. It is then no more than a warning,
     * since the job may never take them.
     *
     * @param launches one for each result
     */
    public static List<CheckResult> qualify(List<Launch> launches, List<CheckResult> results) {
        BiFunction<Integer, Finding, List<Object>> key = (i, finding) -> List.of(
                finding.place().file(),
                finding.line(),
                results.get(i).configuration().release(),
                finding.code(),
                finding.severity());
        Map<List<Object>, List<Set<Branch>>> ways = new HashMap<>();
        IntStream.range(0, results.size())
                .forEach(i -> results.get(i)
                        .findings()
                        .forEach(finding -> ways.computeIfAbsent(key.apply(i, finding), _ -> new ArrayList<>())
                                .add(Set.copyOf(launches.get(i).branches()))));
        return IntStream.range(0, results.size())
                .mapToObj(i -> {
                    CheckResult result = results.get(i);
                    List<Finding> findings = result.findings().stream()
                            .map(finding -> finding.code() == CANNOT_TELL
                                            || Branch.coverAllRuns(ways.getOrDefault(key.apply(i, finding), List.of()))
                                    ? finding
                                    : provided(launches.get(i).condition(), finding))
                            .toList();
                    return new CheckResult(
                            result.configuration(), findings, result.silenced(), result.knownFaults(), result.broken());
                })
                .toList();
    }

    private static Finding provided(String condition, Finding finding) {
        return new Finding(
                finding.code(),
                finding.severity() == NOTE ? NOTE : WARNING,
                finding.place(),
                condition + ", " + finding.message(),
                finding.remedy(),
                finding.witness(),
                finding.otherLines());
    }

    private static Finding finding(Caveat caveat) {
        Code code = switch (caveat.kind()) {
            case REFUSED -> LAUNCH_REFUSED;
            case INEFFECTIVE -> PARAMETER_UNUSED;
            case UNKNOWN, UNSEEN -> CANNOT_TELL;
        };
        Severity severity = caveat.kind() == CaveatKind.REFUSED ? ERROR : WARNING;
        return finding(code, severity, caveat, caveat.message(), caveat.remedy());
    }

    private static Finding finding(Code code, Severity severity, Caveat at, String message, String remedy) {
        return new Finding(
                code,
                severity,
                new Place(at.file(), at.line(), 1, "", 0),
                message,
                remedy,
                Optional.empty(),
                List.of());
    }

    /** Each launch of these files, with a configuration's settings on top. */
    public static List<CheckResult> check(
            Configuration given, List<Path> files, Map<String, String> environment, CheckOptions options) {
        List<String> mca = given.parameters().chosen().stream()
                .flatMap(each -> Stream.of(each.name(), each.value()))
                .toList();
        List<Launch> launches = Launches.read(
                Optional.empty(), files, List.of(), environment, mca, environment.getOrDefault("HOME", ""), List.of());
        return qualify(
                launches,
                launches.stream()
                        .map(launch -> check(
                                launch,
                                launch.configuration(
                                                launch.sources().parameters(given.release()),
                                                given.rules()
                                                        .map(RuleFile::text)
                                                        .orElse(null),
                                                given.hanRules()
                                                        .map(HanFile::text)
                                                        .orElse(null))
                                        .withLayout(given.layout().or(launch.layout())),
                                options))
                        .toList());
    }
}
