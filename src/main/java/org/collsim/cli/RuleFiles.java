package org.collsim.cli;

import java.nio.file.Path;
import org.collsim.io.InputException;
import org.jspecify.annotations.Nullable;

/** For the commands that take a rule file as an argument as well as with {@code --rules}. */
final class RuleFiles {
    private RuleFiles() {}

    static @Nullable Path one(@Nullable Path argument, ConfigurationOptions options) {
        if (argument != null && options.rules() != null) {
            throw new InputException("name one rule file, not both " + argument + " and " + options.rules());
        }
        return argument != null ? argument : options.rules();
    }
}
