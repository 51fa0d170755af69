package org.collsim.cli.option;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A configuration, and perhaps a second one that has other rule files, another release, or both. */
public final class ComparisonOptions {
    @Parameters(paramLabel = "FILE", arity = "0..2", description = "A rule file, and one to compare it with.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--to", paramLabel = "VERSION", description = "A release to compare with.")
    private @Nullable String to;

    @Option(names = "--to-han-rules", paramLabel = "FILE", description = "Han's rule file to compare with.")
    private @Nullable Path toHanRules;

    @Mixin
    private ConfigurationOptions configuration;

    public Configuration first(Console console) {
        List<Path> named = named();
        return configuration.configuration(console, named.isEmpty() ? null : named.getFirst());
    }

    public Optional<Configuration> second(Configuration first) {
        Configuration second = to == null ? first : first.withRelease(Release.of(to));
        second = toHanRules == null ? second : second.withHanRules(toHanRules);
        if (named().size() == 2) {
            return Optional.of(second.withRules(named().get(1)));
        }
        return to == null && toHanRules == null ? Optional.empty() : Optional.of(second);
    }

    public LayoutOptions layoutOptions() {
        return configuration.layoutOptions();
    }

    /** Whether the first configuration is more than a release's default. */
    public boolean setsAnything() {
        return !named().isEmpty() || configuration.hanRules() != null || configuration.hasParameters();
    }

    private List<Path> named() {
        List<Path> named = new ArrayList<>(files);
        if (configuration.rules() != null) {
            named.addFirst(configuration.rules());
        }
        if (named.size() > 2) {
            throw new InputException("at most two rule files can be compared, not " + named.size());
        }
        return named;
    }
}
