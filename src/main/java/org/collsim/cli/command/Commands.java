package org.collsim.cli.command;

import java.util.List;

/** The commands, in the order of the help. A class is loaded only when its command is asked for. */
public final class Commands {
    public static final List<String> NAMES = List.of(
            "explain",
            "check",
            "map",
            "diff",
            "convert",
            "decide",
            "trace",
            "simulate",
            "plan",
            "calibrate",
            "tune",
            "score",
            "report",
            "datatype",
            "transport",
            "provider");

    private Commands() {}

    public static Subcommand named(String name) {
        return switch (name) {
            case "explain" -> new ExplainCommand();
            case "check" -> new CheckCommand();
            case "map" -> new MapCommand();
            case "diff" -> new DiffCommand();
            case "convert" -> new ConvertCommand();
            case "decide" -> new DecideCommand();
            case "trace" -> new TraceCommand();
            case "simulate" -> new SimulateCommand();
            case "plan" -> new PlanCommand();
            case "calibrate" -> new CalibrateCommand();
            case "tune" -> new TuneCommand();
            case "score" -> new ScoreCommand();
            case "report" -> new ReportCommand();
            case "datatype" -> new DatatypeCommand();
            case "transport" -> new TransportCommand();
            case "provider" -> new ProviderCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
