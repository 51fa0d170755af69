package org.collsim.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.collsim.mpi.Assumption;
import picocli.CommandLine.Option;

/** The kinds of call that the user's programs never make. */
public final class AssumeOption {
    @Option(
            names = "--assume",
            paramLabel = "LIST",
            description = "What holds for all your programs' calls: commutative, valid-types, same-arguments,"
                    + " contiguous-types, or all.")
    private List<String> lists = new ArrayList<>();

    public Set<Assumption> assumed() {
        return lists.isEmpty() ? Set.of() : Assumption.parse(String.join(",", lists));
    }
}
