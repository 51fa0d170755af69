package org.collsim.cli.option;

import org.collsim.check.map.Scope;
import picocli.CommandLine.Mixin;

/** The options that narrow a view of the whole decision. */
public final class ScopeOptions {
    @Mixin
    private CollectiveOption collectives;

    @Mixin
    private RankOptions ranks;

    public Scope scope() {
        return collectives.narrow(ranks.scope());
    }
}
