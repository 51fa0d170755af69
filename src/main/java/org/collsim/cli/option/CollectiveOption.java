package org.collsim.cli.option;

import java.util.ArrayList;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import picocli.CommandLine.Option;

/** The collectives that a command is to look at. */
public final class CollectiveOption {
    @Option(names = "--collective", paramLabel = "NAME", split = ",", description = "Only these collectives.")
    private List<String> names = new ArrayList<>();

    public Scope narrow(Scope scope) {
        return narrow(scope, names);
    }

    public static Scope narrow(Scope scope, List<String> names) {
        return names.isEmpty()
                ? scope
                : scope.withCollectives(names.stream().map(Collective::parse).toList());
    }
}
