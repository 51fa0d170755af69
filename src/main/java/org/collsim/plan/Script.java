package org.collsim.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.Choice;
import org.collsim.io.InputException;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.select.Configuration;
import org.collsim.timings.Conditions;
import org.collsim.timings.RunName;
import org.collsim.timings.TimedChoice;

/**
 * A round as a restartable bash script, which goes on to the next round if it finds collsim.
 *
 * @param slurm whether it submits jobs, each with the nodes and time that it needs
 * @param results the folder for the logs
 * @param programs the folder in or under which the benchmark's programs lie; empty for the PATH
 * @param planWords the options with which {@code collsim plan} continues this campaign
 */
public record Script(CampaignRound round, boolean slurm, String results, String programs, List<String> planWords) {
    /** Tasks on the same number of nodes share a job up to this predicted time. */
    private static final double JOB_SECONDS = 900;

    /** A time limit is this many times the predicted time, and some minutes more. */
    private static final int MARGIN = 4;

    private static final int SPARE_SECONDS = 600;

    private static final class SlurmJob {
        final List<String> lines = new ArrayList<>();
        final int nodes;
        double seconds;

        SlurmJob(int nodes) {
            this.nodes = nodes;
        }
    }

    public String text() {
        Plan plan = round.plan();

        if (slurm && !site().layout().isKnown()) {
            throw new InputException("a Slurm job must know the ranks per node: add --ppn N");
        }
        List<PlannedRun> once = round.launches().stream().distinct().toList();
        int repetitions = round.launches().size() / Math.max(1, once.size());
        List<Map<String, Object>> jobs = new ArrayList<>();
        for (SlurmJob job : jobs(once, repetitions)) {
            long minutes = limitSeconds(job.seconds) / 60;
            jobs.add(Map.of("number", jobs.size(), "nodes", job.nodes, "minutes", minutes, "lines", job.lines));
        }
        Map<String, Object> values = new HashMap<>();
        values.put("release", site().release());
        values.put("line", site().release().line());
        values.put("suite", plan.options().suite());
        values.put("round", round.number());
        values.put("summary", round.summary());
        values.put("repetitions", repetitions);
        values.put("results", Words.shellQuote(results));
        values.put("programs", Words.shellQuote(programs));
        values.put("unfinished", RunName.UNFINISHED);
        values.put("jobs", jobs);
        values.put("slurm", slurm);
        values.put("ppn", site().layout().ranksPerNode());
        values.put(
                "timeLimit",
                Math.max(
                        900,
                        limitSeconds(once.stream()
                                .mapToDouble(PlannedRun::seconds)
                                .max()
                                .orElse(0))));
        values.put("asksSite", asksSite());
        values.put("first", round.number() == 1);
        values.put("identity", Words.shellQuote(identity()));
        values.put("last", round.isLast());
        values.put("nextName", String.format("round%d-%08x.sh", round.number() + 1, planWords.hashCode()));
        values.put("planWords", Words.shellWords(planWords));
        values.put("tuneWords", tuneWords());
        values.put("build", CProgram.BENCHMARK.shellFunction());
        values.put("builtin", plan.options().suite() == Suite.BUILTIN);
        values.put("fallsBack", plan.options().suite() == Suite.OSU && !planWords.contains("--benchmark"));
        return Templates.fill(Script.class, "campaign.mustache", values);
    }

    /** What decides the content of the logs. It is the same in every round. */
    private String identity() {
        Plan plan = round.plan();

        return "Open MPI %s, %s, %s, %s, ranks and sizes %08x"
                .formatted(
                        site().release(),
                        plan.options().suite(),
                        site().layout().options(),
                        site().parameters().chosen().stream()
                                .map(each -> each.name() + "=" + each.value())
                                .sorted()
                                .toList(),
                        plan.tasks().toString().hashCode());
    }

    private static long limitSeconds(double predicted) {
        return (long) (MARGIN * predicted) + SPARE_SECONDS;
    }

    private List<SlurmJob> jobs(List<PlannedRun> once, int repetitions) {
        Plan plan = round.plan();
        Suite suite = plan.options().suite();
        List<SlurmJob> jobs = new ArrayList<>();
        Map<Integer, SlurmJob> open = new HashMap<>();
        BiFunction<Integer, Double, SlurmJob> room = (nodes, seconds) -> {
            SlurmJob job = open.get(nodes);
            if (job == null || job.seconds + repetitions * seconds > JOB_SECONDS) {
                job = new SlurmJob(nodes);
                jobs.add(job);
                open.put(nodes, job);
            }
            job.seconds += repetitions * seconds;
            return job;
        };
        Grouping.inOrder(once, PlannedRun::task).forEach((task, launches) -> {
            SlurmJob job = room.apply(
                    task.nodes(),
                    launches.stream().mapToDouble(PlannedRun::seconds).sum());
            job.lines.add(place(task.ranks(), task.nodes()));
            launches.forEach(launch -> job.lines.add(line(launch)));
        });
        if (round.number() > 1) {
            return jobs;
        }
        Map<String, String> common = plan.commonParameters();
        Grouping.sorted(plan.nonBlocking(), call -> call.name() + call.commSize())
                .values()
                .forEach(calls -> {
                    int nodes = calls.getFirst().layout().nodes(calls.getFirst().commSize());
                    room.apply(nodes, PlannedRun.START_SECONDS)
                            .lines
                            .addAll(nonBlocking(calls, nodes, common, repetitions));
                });
        for (int nodes : suite == Suite.BUILTIN ? List.<Integer>of() : plan.pingPongNodes()) {
            String stem = RunName.stem(site().release(), TimedChoice.DEFAULT, 2, new Conditions("", nodes, 0, "", ""));
            room.apply(nodes, PlannedRun.START_SECONDS)
                    .lines
                    .addAll(List.of(
                            "place 2 " + 2 / nodes,
                            line("pingpong/" + stem, "", suite.pingPong(plan.pingPongBytes()), "''", common)));
        }
        return jobs;
    }

    /** The ranks of a node; 0 if that is left to the launcher. */
    private int perNode(int ranks, int nodes) {
        Layout layout = round.plan().layout(ranks, nodes);
        return nodes == 1 && !site().layout().isKnown()
                ? 0
                : layout.isByNode() ? (ranks - 1) / nodes + 1 : layout.ranksPerNode();
    }

    private String place(int ranks, int nodes) {
        return "place " + ranks + " " + perNode(ranks, nodes)
                + (round.plan().layout(ranks, nodes).isByNode() ? " --rank-by node" : "");
    }

    /** Each of libnbc's algorithms, at least three times, for calls of one collective and rank count. Only the built-in benchmark runs these. */
    private List<String> nonBlocking(List<Call> calls, int nodes, Map<String, String> common, int repetitions) {
        Call call = calls.getFirst();
        List<Long> sizes = calls.stream()
                .map(each -> Math.max(Float.BYTES, Long.highestOneBit(each.osuBytes())))
                .toList();
        List<String> lines = new ArrayList<>(List.of(place(call.commSize(), nodes)));
        int ids = NbcBasicParameters.enumerators(site().release(), call.collective())
                .size();
        for (int run = 0; run < ids * (repetitions < 3 ? 3 : 1); run++) {
            Map<String, String> parameters = new LinkedHashMap<>(common);
            parameters.put(NbcBasicParameters.algorithmName(call.collective()), "" + run % ids);
            lines.add(line(
                    "%s/%s_%sranks".formatted(call.name(), run % ids, call.commSize()),
                    "." + run / ids,
                    "",
                    "%s,%s,%s,%s,,,,,/%s:%s"
                            .formatted(
                                    call.name(),
                                    run % ids,
                                    call.commSize(),
                                    perNode(call.commSize(), nodes),
                                    Collections.min(sizes),
                                    Collections.max(sizes)),
                    parameters));
        }
        return lines;
    }

    private String line(PlannedRun launch) {
        Plan plan = round.plan();
        Task task = launch.task();
        TimedChoice timed = launch.candidate();
        Layout layout = plan.layout(task.ranks(), task.nodes());
        Conditions conditions = perNode(task.ranks(), task.nodes()) > 0
                ? new Conditions("", task.nodes(), layout.ranksPerNode(), layout.isByNode() ? "node" : "", "")
                : Conditions.UNKNOWN;
        String stem = RunName.stem(site().release(), timed, task.ranks(), conditions);
        String part = (round.number() == 1 ? "" : ".round" + round.number())
                + (launch.hasAllSizes() ? "" : "." + launch.minBytes() + "-" + launch.maxBytes());
        Choice choice = timed.choice();
        String knobs = choice != null
                ? choice.fanout() + "," + choice.segmentBytes() + "," + choice.maxRequests()
                : timed.han() == null ? ",," : "," + timed.han().segmentBytes() + ",";
        return line(
                task.collective() + "/" + stem,
                part,
                plan.options().suite().command(launch),
                StringUtils.joinWith(
                                ",",
                                task.collective(),
                                timed.id(),
                                task.ranks(),
                                conditions.ranksPerNode(),
                                conditions.nodes(),
                                conditions.mapBy(),
                                knobs)
                        + "/" + launch.minBytes() + ":" + launch.maxBytes(),
                plan.parameters(launch));
    }

    /** @param builtin what the built-in benchmark writes before each row, and after a slash its sizes */
    private String line(String stem, String part, String command, String builtin, Map<String, String> parameters) {
        StringBuilder line = new StringBuilder("run " + stem + " " + part + ".out '" + command + "' " + builtin);
        parameters.forEach((name, value) -> line.append(" --mca ")
                .append(Words.shellQuote(name))
                .append(' ')
                .append(
                        asksSite() && name.equals(RunParameters.COMPONENTS) && value.equals("^han")
                                ? "\"$without_han\""
                                : value.matches("\\^[\\w,]+") ? value : Words.shellQuote(value)));
        return line.toString();
    }

    /** Whether han must be left out of a list of components that the plan was not told. */
    private boolean asksSite() {
        return site().parameters().text(RunParameters.COMPONENTS).isEmpty() && site().hanIsOn();
    }

    /** Those of the plan's options that tune must be given as well. */
    private String tuneWords() {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < planWords.size(); i++) {
            // Of the parameters, only those count that tell which components are on.
            boolean component = planWords.get(i).equals("--mca")
                    && planWords.get(i + 1).matches("coll|coll_\\w+_(priority|enable|np|cts)");
            if (component || planWords.get(i).matches("--(ompi|assume|metric|profile|params|install)")) {
                planWords.subList(i, i + (component ? 3 : 2)).forEach(word -> words.add(Words.shellQuote(word)));
            }
        }
        return Words.shellQuote(String.join(" ", words));
    }

    private Configuration site() {
        return round.plan().configuration();
    }
}
