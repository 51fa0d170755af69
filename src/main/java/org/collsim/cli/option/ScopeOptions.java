package org.collsim.cli.option;

import java.util.ArrayList;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that narrow a view of the whole decision. */
public final class ScopeOptions {
@Mixin private CollectiveOption collectives;

@Mixin private RankOptions ranks;

public Scope scope() { return collectives.narrow(ranks.scope()); }
}
