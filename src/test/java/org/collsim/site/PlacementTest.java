package org.collsim.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the ranks and layouts that collsim claims to those of real Slurm and mpirun. */
class PlacementTest {
    @TempDir
    Path folder;

    /** Prints the input of {@code src/test/probe/placements}. Arguments: a seed, and the number of launches. */
    public static void main(String[] args) {
        System.out.print(draw(Long.parseLong(args[0]), Integer.parseInt(args[1])));
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.4", "5.0.11"})
    void recordedLaunchesMatch(String version) throws IOException {
        assertAgrees(Files.readAllLines(Path.of("src/test/resources/recorded/placements", version + ".tsv")));
    }

    private void assertAgrees(List<String> rows) throws IOException {
        List<String> wrong = new ArrayList<>();
        int started = 0;
        int counted = 0;
        int placed = 0;
        for (String row : rows) {
            String[] fields = row.split("\t", -1);
            if (fields[2].equals("-")) {
                continue;
            }
            Path job = Files.writeString(
                    folder.resolve("job.sh"),
                    "#!/bin/sh\n" + (fields[0].equals("-") ? "" : "#SBATCH " + fields[0] + "\n") + fields[1] + "\n");
            Launch launch = Launches.read(
                            Optional.empty(), List.of(job), List.of(), Map.of(), List.of(), "/", List.of())
                    .get(0);
            int ranks = fields[2].length();
            started++;
            counted += launch.ranks() > 0 ? 1 : 0;
            placed += launch.layout().isKnown() ? 1 : 0;
            if ((launch.ranks() > 0 && launch.ranks() != ranks)
                    || (launch.layout().isKnown()
                            && !launch.layout().letters(ranks).orElseThrow().equals(fields[2]))) {
                wrong.add(row + " is not " + launch.ranks() + ", " + launch.layout() + "\n");
            }
        }
        System.out.println(
                started + " launches started; collsim knew the ranks of " + counted + " and the layout of " + placed);
        assertThat(wrong).isEmpty();
        assertThat(placed).isGreaterThan(started / 3);
    }

    private static String draw(long seed, int launches) {
        Random random = new Random(seed);
        Function<String, String> pick = choices -> {
            String[] all = choices.split("\\|", -1);
            return all[random.nextInt(all.length)];
        };
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i < launches; i++) {
            int nodes = 1 + random.nextInt(4);
            int each = 1 + random.nextInt(4);
            String counts =
                    "-N %1$d --ntasks-per-node=%2$d|-N %1$d -n %3$d|--nodes=%1$d --ntasks=%3$d --ntasks-per-node %2$d|-n %3$d --ntasks-per-node=%2$d|-N %1$d|-n %4$d|-N %1$d -n %4$d";
            String job = pick.apply("-|" + counts + "|-N %1$d --ntasks-per-node=%2$d");
            String mpirun = "mpirun "
                    + (job.equals("-")
                            ? pick.apply("-H n1:%2$d,n2:%2$d|--host n1:4,n2:4,n3:4|-H n1:2,n2:3|-H n1,n2,n1,n2")
                            : "")
                    + " " + pick.apply("||-np %3$d|-n %4$d|-c 2") + " "
                    + pick.apply(
                            "||||--map-by node|--map-by slot|--map-by core|--map-by ppr:%2$d:node|-N %2$d|-npernode 1|-pernode|--rank-by node|--map-by ppr:2:node --rank-by node|--map-by node --rank-by slot|--oversubscribe")
                    + " ./who" + pick.apply("||||||| : -np 2 ./who");
            String srun = "srun "
                    + pick.apply(
                            "|||-n %4$d|-N 1|-N 2 -n 4|--ntasks-per-node=1|-n %1$d|-N %1$d --ntasks-per-node=2|-n %3$d")
                    + " " + pick.apply("||||-m cyclic|-m block|--distribution=cyclic:block|-m plane=2|-u|--exact")
                    + " ./who";
            String options = job.equals("-") ? job : job + pick.apply("||| --exclusive| --exclusive| -m cyclic| -c 2");
            rows.append((options + "\t" + (job.equals("-") || random.nextBoolean() ? mpirun : srun) + "\n")
                    .formatted(nodes, each, nodes * each, nodes + random.nextInt(nodes * each))
                    .replaceAll(" +", " "));
        }
        return rows.toString();
    }
}
