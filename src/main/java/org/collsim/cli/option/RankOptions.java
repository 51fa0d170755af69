package org.collsim.cli.option;

import org.collsim.check.map.Scope;
import org.collsim.select.Interval;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which communicator sizes matter, for the commands that otherwise cover all. */
public final class RankOptions {
    @Option(
            names = {"--ranks", "--np"},
            paramLabel = "LIST",
            description = "Only these numbers of ranks, such as 6,48 or 2:512 (doubling).")
    private @Nullable String ranks;

    @Option(names = "--max-ranks", paramLabel = "N", description = "Only communicators of up to N ranks.")
    private int maxRanks = Integer.MAX_VALUE;

    public Scope scope() {
        Scope scope = ranks == null
                ? Scope.ALL
                : Scope.ALL.withRanks(
                        NumberList.ranks(ranks).stream().map(Interval::of).toList());
        return scope.withMaxRanks(maxRanks);
    }
}
