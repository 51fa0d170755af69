package org.collsim.site;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;

/** The slots that a launcher may use. 0 stands for what is not known, and for the slots of unequal nodes. */
record Allocation(int slots, int nodes, int slotsPerNode) {
    static final Allocation UNKNOWN = new Allocation(0, 0, 0);
    private static final Pattern DIRECTIVE = Pattern.compile("#(SBATCH|PBS|BSUB|\\$)\\s([^#]*).*");
    private static final Pattern EQUAL_NODES = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");

    /** As Slurm's variables describe it. */
    static Allocation of(UnaryOperator<String> environment) {
        Matcher equal = EQUAL_NODES.matcher(environment.apply("SLURM_TASKS_PER_NODE"));
        if (!environment.apply("SLURM_HET_SIZE").isEmpty()) {
            return UNKNOWN;
        }
        if (equal.matches()) {
            return equal(Math.max(1, Placement.number(equal.group(2))), Placement.number(equal.group(1)));
        }
        return new Allocation(
                Math.max(0, Placement.number(environment.apply("SLURM_NTASKS"))),
                Math.max(0, Placement.number(environment.apply("SLURM_JOB_NUM_NODES"))),
                0);
    }

    /** Those of {@code --host a:4,b:4}. */
    static Allocation ofHosts(String hosts) {
        Map<String, Long> slots = new HashMap<>();
        for (String host : hosts.split(",", -1)) {
            if (!host.matches("[\\w.-]+(:[1-9]\\d{0,5})?")) {
                return UNKNOWN;
            }
            String[] parts = (host + ":1").split(":", -1);
            slots.merge(parts[0], Long.valueOf(parts[1]), Long::sum);
        }
        LongSummaryStatistics each =
                slots.values().stream().mapToLong(Long::longValue).summaryStatistics();
        return each.getSum() > Integer.MAX_VALUE
                ? UNKNOWN
                : new Allocation(
                        (int) each.getSum(), slots.size(), each.getMin() == each.getMax() ? (int) each.getMin() : 0);
    }

    private static Allocation equal(int nodes, int slotsPerNode) {
        return (long) nodes * slotsPerNode > Integer.MAX_VALUE
                ? UNKNOWN
                : new Allocation(nodes * slotsPerNode, nodes, slotsPerNode);
    }

    /** The directives before the first command, as words. */
    static String directives(String script, String scheduler) {
        return script.lines()
                .takeWhile(line -> line.isBlank() || line.stripLeading().startsWith("#"))
                .map(DIRECTIVE::matcher)
                .filter(match -> match.matches() && match.group(1).matches(scheduler))
                .map(match -> " " + match.group(2))
                .collect(joining());
    }

    /** The variables that a script's directives fix. Other schedulers' slots are given in Slurm's terms too. */
    static Map<String, String> variables(String script) {
        Map<String, String> variables = new HashMap<>();
        String slurm = directives(script, "SBATCH");
        String others = directives(script, "PBS|BSUB|\\$");
        int nodes = last(others, "(?:select|nodes)=");
        int perNode = last(others, others.contains("mpiprocs=") ? "mpiprocs=" : "(?:ppn|ptile)=");
        int ranks = last(others, " (?:-n|-pe \\S+) +");
        if (slurm.matches(".* (hetjob|packjob)\\b.*") || others.matches(".*(select|nodes)=\\S*\\+.*")) {
            return Map.of("SLURM_HET_SIZE", "2");
        } else if (!slurm.isEmpty()) {
            SlurmOptions options = new SlurmOptions(List.of(new StringTokenizer(slurm)
                    .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
                    .getTokenArray()));
            Placement placement = options.ofJob();
            ranks = placement.ranks();
            nodes = placement.nodes();
            perNode = placement.layout().ranksPerNode();
            variables.putAll(options.inherited());
        } else if (nodes == 0 && perNode > 0 && ranks % perNode == 0) {
            nodes = ranks / perNode;
        }
        ranks = ranks == 0 ? equal(nodes, perNode).slots : ranks;
        Map.of(
                        "SLURM_NTASKS SLURM_NPROCS PBS_NP NSLOTS LSB_DJOB_NUMPROC",
                        ranks,
                        "SLURM_NNODES SLURM_JOB_NUM_NODES PBS_NUM_NODES",
                        nodes,
                        "PBS_NUM_PPN",
                        perNode)
                .forEach((names, value) -> Stream.of(names.split(" ", -1))
                        .filter(name -> value > 0)
                        .forEach(name -> variables.put(name, "" + value)));
        if (nodes > 0 && perNode > 0) {
            variables.put("SLURM_TASKS_PER_NODE", perNode + (nodes > 1 ? "(x" + nodes + ")" : ""));
        }
        return Collections.unmodifiableMap(variables);
    }

    /** The number after the last such prefix. */
    private static int last(String options, String prefix) {
        return Pattern.compile(prefix + "[\"']?([^\\s:,\\]\"']++)")
                .matcher(options)
                .results()
                .map(match -> Math.max(0, Placement.number(match.group(1))))
                .reduce(0, (earlier, later) -> later);
    }
}
