package org.collsim.cli;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.collsim.cli.command.Subcommand;
import org.collsim.cli.option.CallOptions;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.LayoutOptions;
import org.collsim.cli.option.MachineOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.TimingOptions;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Lists a command's own options first, and then those that commands share, under a title for each purpose. */
final class OptionGroups {
    private static final String OWN = "Options";
    private static final String OUTPUT = "Output";

    private OptionGroups() {}

    static String render(CommandLine.Help help) {
        Map<String, List<OptionSpec>> groups = new LinkedHashMap<>(Map.of(OWN, new ArrayList<>()));
        for (OptionSpec option : help.commandSpec().options()) {
            if (!option.hidden()) {
                groups.computeIfAbsent(title(option), _ -> new ArrayList<>())
                        .add(described(option, help.commandSpec().userObject()));
            }
        }
        groups.values().removeIf(List::isEmpty);
        return groups.entrySet().stream()
                .map(group -> "\n" + group.getKey() + ":\n" + help.optionListExcludingGroups(group.getValue()))
                .collect(joining());
    }

    private static String title(OptionSpec option) {
        Class<?> owner = option.userObject() instanceof Field field ? field.getDeclaringClass() : Object.class;
        return Map.<Class<?>, String>of(
                        CallOptions.class,
                        "The call",
                        ConfigurationOptions.class,
                        "The release and its settings",
                        LayoutOptions.class,
                        "Where the ranks are",
                        TimingOptions.class,
                        "Reading the timings",
                        MachineOptions.class,
                        "The simulated machine",
                        OutputOptions.class,
                        OUTPUT)
                .getOrDefault(owner, option.usageHelp() || option.versionHelp() ? OUTPUT : OWN);
    }

    private static OptionSpec described(OptionSpec option, Object command) {
        return command instanceof Subcommand own && option.longestName().equals("--format")
                ? option.toBuilder().description(own.formats()).build()
                : option;
    }
}
