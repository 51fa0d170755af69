package org.collsim.cli.option;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.profile.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The calls that an application makes. */
public final class ProfileOption {
    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "Only an application's calls, weighted: a table of calls, or mpiP's report.")
    private @Nullable Path file;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** The scope, narrowed to the profile if one is given; what it leaves out is told to the user. */
    public Scope narrow(Scope scope, Console console) {
        if (file == null) {
            return scope;
        }
        Profile profile = Profile.read(file);
        profile.notes().forEach(console::note);
        if (command != null && command.name().equals("check")) {
            console.note("also checking the calls that the profile cannot show: Open MPI's own, as in MPI_Comm_split"
                    + profile.unrecorded().stream()
                            .map(each -> ", and every " + each.calls().call().collective())
                            .collect(joining()));
        }
        return scope.withProfile(profile);
    }
}
