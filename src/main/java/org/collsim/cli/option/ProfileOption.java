package org.collsim.cli.option;

import java.nio.file.Path;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.io.Words;
import org.collsim.profile.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The calls that an application makes. */
public final class ProfileOption {
    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "Only an application's calls, weighted: a table of calls, or mpiP's report.")
    private @Nullable Path file;

    /** The scope, narrowed to the profile if one is given; what it leaves out is told to the user. */
    public Scope narrow(Scope scope, Console console) {
        if (file == null) {
            return scope;
        }
        Profile profile = Profile.read(file);
        profile.notes().forEach(note -> console.note(Words.printable(note)));
        return scope.withProfile(profile);
    }
}
