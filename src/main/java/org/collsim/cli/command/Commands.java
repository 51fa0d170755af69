package org.collsim.cli.command;

import java.util.List;

/** The commands, in the order of the help. A class is loaded only when its command is asked for. */
public final class Commands {
    public record CommandGroup(String title, List<String> names) {}

    public static final List<CommandGroup> SECTIONS = List.of(
            new CommandGroup("Check a site", List.of("check", "explain", "prove")),
            new CommandGroup("See and compare decisions", List.of("map", "diff", "convert", "report", "decide")),
            new CommandGroup("Tune", List.of("autotune", "plan", "tune", "score", "deploy", "calibrate")),
            new CommandGroup("Run a call without a cluster", List.of("simulate", "trace")),
            new CommandGroup("The layers below", List.of("datatype", "transport", "provider")));

    public static final List<String> NAMES =
            SECTIONS.stream().flatMap(section -> section.names.stream()).toList();

    private Commands() {}

    public static Subcommand named(String name) {
        return switch (name) {
            case "explain" -> new ExplainCommand();
            case "check" -> new CheckCommand();
            case "prove" -> new ProveCommand();
            case "map" -> new MapCommand();
            case "diff" -> new DiffCommand();
            case "convert" -> new ConvertCommand();
            case "decide" -> new DecideCommand();
            case "trace" -> new TraceCommand();
            case "simulate" -> new SimulateCommand();
            case "plan" -> new PlanCommand();
            case "calibrate" -> new CalibrateCommand();
            case "tune" -> new TuneCommand();
            case "autotune" -> new AutotuneCommand();
            case "deploy" -> new DeployCommand();
            case "score" -> new ScoreCommand();
            case "report" -> new ReportCommand();
            case "datatype" -> new DatatypeCommand();
            case "transport" -> new TransportCommand();
            case "provider" -> new ProviderCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
