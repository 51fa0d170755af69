package org.collsim.cli.option;

import java.util.ArrayList;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that narrow a view of the whole decision. */
public final class ScopeOptions {
    @Option(names = "--collective", paramLabel = "NAME", split = ",", description = "Only these collectives.")
    private List<String> collectives = new ArrayList<>();

    @Mixin
    private RankOptions ranks;

    public Scope scope() {
        Scope scope = ranks.scope();
        return collectives.isEmpty()
                ? scope
                : scope.withCollectives(
                        collectives.stream().map(Collective::parse).toList());
    }
}
