package org.collsim.tune.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Selector;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.RunName;
import org.collsim.tune.timings.TimedChoice;

/**
 * A campaign as a restartable bash script.
 *
 * @param slurm whether it is a job array, with one task for each collective and rank count
 * @param results the folder for the logs
 * @param programs the folder in or under which the benchmark's programs lie; empty for the PATH
 */
public record Script(Plan plan, boolean slurm, String results, String programs) {

    public String text() {
        Layout layout = plan.configuration().layout();
        if (slurm && !layout.isKnown()) {
            throw new InputException("a Slurm job must know the ranks per node: add --ppn N");
        }
        List<Map<String, Object>> tasks = new ArrayList<>();
        for (Plan.Task task : plan.tasks()) {
            List<String> runs = task.candidates().stream()
                    .map(candidate -> run(task, candidate))
                    .toList();
            tasks.add(task(
                    tasks.size(),
                    task.ranks(),
                    layout.ranksPerNode(),
                    plan.suite().command(task.collective(), task.ranks(), plan.maxBytes()),
                    runs));
        }
        for (int nodes : plan.pingPongNodes()) {
            String stem = RunName.stem(release(), TimedChoice.DEFAULT, 2, new Conditions("", nodes, 0, "", ""));
            tasks.add(task(
                    tasks.size(),
                    2,
                    2 / nodes,
                    plan.suite().pingPong(plan.maxBytes()),
                    List.of(line("pingpong/" + stem, common()))));
        }
        Map<String, Object> values = new HashMap<>(Map.of(
                "release", release(),
                "line", release().line(),
                "suite", plan.suite(),
                "launches", plan.launches(),
                "repetitions", plan.repetitions(),
                "results", Words.shellQuote(results),
                "programs", Words.shellQuote(programs),
                "unfinished", RunName.UNFINISHED,
                "tasks", tasks,
                "lastTask", tasks.size() - 1));
        values.putAll(Map.of("slurm", slurm, "nodes", layout.nodes(plan.mostRanks()), "ppn", layout.ranksPerNode()));
        return Mustache.compiler().escapeHTML(false).compile(template()).execute(values);
    }

    private static Map<String, Object> task(
            int number, int ranks, int ranksPerNode, List<String> command, List<String> runs) {
        return Map.of(
                "number",
                number,
                "ranks",
                ranks,
                "perNode",
                ranksPerNode,
                "command",
                String.join(" ", command),
                "runs",
                runs);
    }

    private String run(Plan.Task task, TimedChoice candidate) {
        Layout layout = plan.configuration().layout();
        Map<String, String> parameters = common();
        Choice choice = candidate.choice();
        if (choice != null) {
            parameters.putAll(forcing(choice));
            boolean hanTakesIt = !layout.isKnown() || (layout.ranksPerNode() > 1 && layout.spansNodes(task.ranks()));
            if (hanTakesIt && Selector.of(plan.configuration()).hanIsOn()) {
                parameters.put(
                        "coll", plan.configuration().withoutHan().parameters().text("coll"));
            }
        }
        Conditions conditions = layout.isKnown()
                ? new Conditions("", layout.nodes(task.ranks()), layout.ranksPerNode(), "", "")
                : Conditions.UNKNOWN;
        return line(task.collective() + "/" + RunName.stem(release(), candidate, task.ranks(), conditions), parameters);
    }

    private Map<String, String> common() {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (Setting setting : plan.configuration().parameters().settings()) {
            if (setting.isExplicit()) {
                if (setting.name().startsWith(TunedParameters.PREFIX)
                        && !setting.name().equals(TunedParameters.KNOMIAL_RADIX)) {
                    throw new InputException(
                            "the campaign sets tuned's parameters itself; leave out " + setting.name());
                }
                parameters.put(setting.name(), setting.value());
            }
        }
        return parameters;
    }

    private Map<String, String> forcing(Choice choice) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String name = TunedParameters.algorithmName(choice.algorithm().collective());
        parameters.put(TunedParameters.USE_DYNAMIC_RULES, "1");
        parameters.put(name, "" + choice.algorithm().id());
        if (choice.algorithm().takesFromRule(Knob.FANOUT, release())) {
            boolean tree = choice.algorithm().collective().hasTwoSides();
            parameters.put(name + (tree ? "_tree_fanout" : "_chain_fanout"), "" + choice.fanout());
        }
        if (choice.segmentBytes() != 0) {
            parameters.put(name + "_segmentsize", "" + choice.segmentBytes());
        }
        if (choice.maxRequests() != 0) {
            parameters.put(name + "_max_requests", "" + choice.maxRequests());
        }
        return parameters;
    }

    private static String line(String stem, Map<String, String> parameters) {
        StringBuilder line = new StringBuilder(stem);
        parameters.forEach((name, value) -> line.append(" --mca ")
                .append(Words.shellQuote(name))
                .append(' ')
                .append(value.matches("\\^[\\w,]+") ? value : Words.shellQuote(value)));
        return line.toString();
    }

    private Release release() {
        return plan.configuration().release();
    }

    private static String template() {
        try {
            return IOUtils.resourceToString(
                    "org/collsim/tune/plan/campaign.mustache", UTF_8, Script.class.getClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
