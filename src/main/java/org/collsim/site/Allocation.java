package org.collsim.site;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.collsim.mpi.Layout;

/** What a scheduler or a launcher is asked for; 0 stands for what is not known. */
record Allocation(int ranks, int nodes, int ranksPerNode, boolean byNode) {
    static final Allocation UNKNOWN = new Allocation(0, 0, 0, false);

    private static final Pattern DIRECTIVE = Pattern.compile("#(SBATCH|PBS|BSUB|\\$)\\s([^#]*).*");

    /** The directives before the first command, as words. */
    static String directives(String script, String scheduler) {
        return script.lines()
                .takeWhile(line -> line.isBlank() || line.stripLeading().startsWith("#"))
                .map(DIRECTIVE::matcher)
                .filter(match -> match.matches() && match.group(1).matches(scheduler))
                .map(match -> " " + match.group(2))
                .collect(Collectors.joining());
    }

    static Allocation of(String script) {
        String slurm = directives(script, "SBATCH");
        String others = directives(script, "PBS|BSUB|\\$");
        if (!slurm.isEmpty()) {
            return ofSlurm(slurm).completed();
        }
        int nodes = last(others, "(?:select|nodes)=");
        int perNode = last(others, others.contains("mpiprocs=") ? "mpiprocs=" : "(?:ppn|ptile)=");
        // Chunks of several kinds have no one size.
        return others.matches(".*(select|nodes)=\\S*\\+.*")
                ? UNKNOWN
                : new Allocation(last(others, " (?:-n|-pe \\S+) +"), nodes, perNode, false).completed();
    }

    /** From the options of sbatch or srun. */
    static Allocation ofSlurm(String options) {
        return new Allocation(
                last(options, " (?:-n *|--ntasks[= ] *)"),
                last(options, " (?:-N *|--nodes[= ] *)"),
                last(options, " --n?tasks-per-node[= ] *"),
                options.matches("(?s).* (-m *|--distribution[= ])cyclic.*"));
    }

    /** The number after the last such prefix. */
    static int last(String options, String prefix) {
        int found = 0;
        for (Matcher match =
                        Pattern.compile(prefix + "[\"']?([^\\s:,\\]\"']++)").matcher(options);
                match.find(); ) {
            found = number(match.group(1));
        }
        return found;
    }

    static int number(String text) {
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    }

    /** With what follows from the rest; a scheduler spreads ranks evenly. */
    Allocation completed() {
        int all = ranks > 0 ? ranks : (int) Math.min(Integer.MAX_VALUE, (long) nodes * ranksPerNode);
        int even = nodes > 0 && all > 0 ? (all - 1) / nodes + 1 : ranksPerNode;
        int used = nodes == 0 && all > 0 && ranksPerNode > 0 ? (all - 1) / ranksPerNode + 1 : nodes;
        return new Allocation(all, used, ranksPerNode > 0 ? ranksPerNode : even, byNode);
    }

    Layout layout() {
        return byNode ? Layout.byNode(ranksPerNode) : new Layout(ranksPerNode);
    }

    /** The variables that the scheduler would give the script. */
    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        BiConsumer<Integer, String> give = (value, names) -> {
            for (String name : value > 0 ? names.split(" ", -1) : new String[0]) {
                variables.put(name, value.toString());
            }
        };
        give.accept(ranks, "SLURM_NTASKS SLURM_NPROCS PBS_NP NSLOTS LSB_DJOB_NUMPROC");
        give.accept(nodes, "SLURM_NNODES SLURM_JOB_NUM_NODES PBS_NUM_NODES");
        give.accept(ranksPerNode, "SLURM_NTASKS_PER_NODE PBS_NUM_PPN");
        return variables;
    }
}
