package org.collsim.site;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.collsim.site.shell.ShellWord;

/** The options of sbatch or srun, and the placement that they fix. Wherever Slurm has a choice, it is unknown. */
final class SlurmOptions {
    private static final Map<String, String> LONG_NAMES =
            Map.of("n", "ntasks", "N", "nodes", "m", "distribution", "tasks-per-node", "ntasks-per-node", "D", "chdir");
    private static final Pattern WITHOUT_A_VALUE = Pattern.compile(
            "[EHIkKlOQsuvXZ]+|exclusive|exact|overlap|overcommit|oversubscribe|label|unbuffered|verbose|quiet|pty|multi-prog|kill-on-bad-exit|no-kill|(no-)?requeue|contiguous|spread-job|preserve-env|propagate|whole|hold|get-user-env|nice|parsable|wait-all-nodes");

    /** With only these beside them, the counts decide. */
    private static final Pattern PLACES_NOTHING = Pattern.compile(
            "[AcCdeiJKLlopqtuvW]|ntasks(-per-node)?|nodes|distribution|exclusive|chdir|account|partition|qos|time.*|mail-.*|job-name|output|error|input|open-mode|mem.*|cpu[-_]bind|cpus-per-task|hint|mpi|export|label|unbuffered|verbose|constraint|reservation|licenses|(no-)?requeue|kill-on-bad-exit|signal|array|comment|dependency|gres|G|gpus(-per-node)?|gpu-bind|threads-per-core|switches|get-user-env");

    /** Where the program stands. */
    final int end;

    private final Map<String, String> values = new HashMap<>();

    SlurmOptions(List<String> words) {
        int at = 0;
        for (; at < words.size() && (words.get(at).startsWith("-") || LaunchLine.isOpaque(words, at)); at++) {
            String word = words.get(at);
            String[] parts = word.startsWith("--")
                    ? word.substring(2).split("=", 2)
                    : word.matches("-\\w.+")
                                    && !WITHOUT_A_VALUE
                                            .matcher(word.substring(1))
                                            .matches()
                            ? new String[] {word.substring(1, 2), word.substring(2)}
                            : new String[] {word.replaceFirst("^-", "")};
            boolean takesNext = parts.length == 1
                    && word.startsWith("-")
                    && !WITHOUT_A_VALUE.matcher(parts[0]).matches()
                    && at + 1 < words.size();
            values.put(
                    LONG_NAMES.getOrDefault(parts[0], parts[0]),
                    takesNext ? words.get(++at) : parts.length == 2 ? parts[1] : "");
        }
        end = at;
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** A word that may stand for any options. */
    Optional<String> opaque() {
        return values.keySet().stream().filter(name -> !ShellWord.isKnown(name)).findFirst();
    }

    private boolean countsDecide() {
        return values.keySet().stream()
                .allMatch(name -> PLACES_NOTHING.matcher(name).matches());
    }

    private int number(String name) {
        return Placement.number(values.get(name));
    }

    /** The variables by which srun inherits sbatch's options. */
    Map<String, String> inherited() {
        Map<String, String> variables = new HashMap<>();
        Map.of(
                        "export",
                        "SLURM_EXPORT_ENV",
                        "distribution",
                        "SLURM_DISTRIBUTION",
                        "ntasks-per-node",
                        "SLURM_NTASKS_PER_NODE",
                        "cpus-per-task",
                        "SLURM_CPUS_PER_TASK",
                        "c",
                        "SLURM_CPUS_PER_TASK")
                .forEach((option, name) -> value(option).ifPresent(text -> variables.put(name, text)));
        return variables;
    }

    /** As the options of sbatch. */
    Placement ofJob() {
        int nodes = number("nodes");
        int perNode = number("ntasks-per-node");
        long ranks = number("ntasks") != 0 ? number("ntasks") : nodes > 0 ? (long) nodes * perNode : 0;
        // Whole nodes are filled evenly, unless a limit for each gets in the way.
        boolean even = values.containsKey("exclusive")
                && perNode == 0
                && nodes > 0
                && ranks > 0
                && ranks % nodes == 0
                && countsDecide();
        return Placement.of(
                ranks, Math.max(0, nodes), even ? (int) (ranks / nodes) : forced(ranks, nodes, perNode), false, "");
    }

    /** As the options of srun, which takes what they leave out from its environment. */
    Placement ofStep(UnaryOperator<String> environment) {
        Allocation job = Allocation.of(environment);
        int nodes = values.containsKey("nodes") ? number("nodes") : job.nodes();
        int perNode = number("ntasks-per-node");
        int inherited = Placement.number(environment.apply("SLURM_NTASKS"));
        long product = nodes > 0 && perNode > 0 ? (long) nodes * perNode : 0;
        // Releases of Slurm differ on whether a count for each node beats an inherited total.
        long ranks = opaque().isPresent()
                        || !environment.apply("SLURM_HET_SIZE").isEmpty()
                ? 0
                : number("ntasks") != 0
                        ? number("ntasks")
                        : !countsDecide()
                                ? 0
                                : perNode == 0 ? inherited : inherited == 0 || inherited == product ? product : 0;
        String distribution = value("distribution").orElseGet(() -> environment.apply("SLURM_DISTRIBUTION"));
        // Without -N, a step of few tasks may leave nodes out.
        int used = values.containsKey("nodes") || ranks >= nodes ? nodes : 0;
        boolean whole = ranks == job.slots() && nodes == job.nodes() && perNode == 0;
        int each = !countsDecide() || !distribution.matches("(block|cyclic|\\*|)(:.*)?")
                ? 0
                : whole
                        ? job.slotsPerNode()
                        : forced(ranks, used, job.slots() > 0 && job.slotsPerNode() < perNode ? 0 : perNode);
        boolean cyclic = distribution.startsWith("cyclic");
        return Placement.of(ranks, Math.max(0, used), each, cyclic, cyclic ? "node" : "");
    }

    /** The ranks on each node, if the counts leave no choice. A count for each node is only a maximum. */
    private static int forced(long ranks, int nodes, int perNode) {
        return ranks <= 0 || nodes <= 0
                ? 0
                : nodes == 1 ? (int) ranks : ranks == nodes ? 1 : ranks == (long) nodes * perNode ? perNode : 0;
    }
}
