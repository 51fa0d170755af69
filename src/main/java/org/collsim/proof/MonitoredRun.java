package org.collsim.proof;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.proof.Traffic.RankPair;

/**
 * The files that {@code pml_monitoring} wrote for one launch, one for each rank.
 *
 * @param senders the ranks whose files are there
 * @param settings where the job recorded the release and the parameters; other runs have no such file
 * @param controls the same launch without one of the rule files
 */
record MonitoredRun(
        Call call, Traffic seen, Set<Integer> senders, Path settings, Map<TestedFile, MonitoredRun> controls) {
    private static final Pattern NAME = Pattern.compile(
            "([a-z_]+)-np(\\d{1,7})(?:-ppn(\\d{1,7})(-bynode)?)?-(\\d{1,10})B(?:-no-\\w+)?\\.\\d+\\.prof");
    private static final Pattern ROUTE = Pattern.compile(
            "(?i)[EI]\\s+(\\d{1,9})\\s+(\\d{1,9})\\s+(\\d{1,18}) bytes\\s+(\\d{1,18}) msgs sent(?:\\s+((?:\\d{1,15},){5})[\\d,]*)?");
    private static final Pattern OWN_RANK = Pattern.compile("(?i)(?:O2A|A2O|A2A)\\s+(\\d{1,9})\\s.*");

    /** What the files of a launch are called, up to the rank. */
    static String stem(Call call, long bytes) {
        Layout layout = call.layout();
        return call.name() + "-np" + call.commSize() + (layout.isKnown() ? "-ppn" + layout.ranksPerNode() : "")
                + (layout.isByNode() ? "-bynode" : "") + "-" + bytes + "B";
    }

    /** Reads files, and the {@code .prof} files under folders. Without a call, each file's name says which it was. */
    static List<MonitoredRun> read(List<Path> paths, Optional<Call> call) {
        Map<Call, MonitoredRun> runs = new LinkedHashMap<>();
        for (Path path : paths) {
            for (Path file : files(path)) {
                String stem = String.valueOf(file.getFileName()).replaceFirst("\\.\\d+\\.prof$", "");
                Call made = call.orElseGet(() -> named(file));
                Function<Object, MonitoredRun> empty = _ -> new MonitoredRun(
                        made,
                        new Traffic(new HashMap<>()),
                        new HashSet<>(),
                        file.resolveSibling(stem.replaceFirst("-no-\\w+$", "") + ".settings"),
                        new HashMap<>());
                MonitoredRun run = runs.computeIfAbsent(made, empty);
                for (TestedFile tested : TestedFile.values()) {
                    run = stem.endsWith(tested.controlSuffix()) ? run.controls.computeIfAbsent(tested, empty) : run;
                }
                run.add(file);
            }
        }
        return List.copyOf(runs.values());
    }

    private static List<Path> files(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(file -> file.toString().endsWith(".prof"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new InputException(path + " holds no .prof files; the job's logs may say why");
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new InputException("cannot read " + path + ": " + e.getMessage());
        }
    }

    private static Call named(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            throw new InputException(
                    file + ": its name does not say which call was made; give --collective, --np and --bytes");
        }
        int ranksPerNode = name.group(3) == null ? 0 : Integer.parseInt(name.group(3));
        return Call.ofBytes(
                        Collective.parse(name.group(1)), Integer.parseInt(name.group(2)), Long.parseLong(name.group(5)))
                .withLayout(name.group(4) == null ? new Layout(ranksPerNode) : Layout.byNode(ranksPerNode));
    }

    private void add(Path file) {
        Set<Integer> own = new HashSet<>();
        int number = 0;
        boolean whole = false;
        for (String written : InputFiles.text(file).lines().toList()) {
            String line = written.strip();
            String place = file + ":" + ++number + ": ";
            Matcher route = ROUTE.matcher(line);
            Matcher ownRank = OWN_RANK.matcher(line);
            if (route.matches()) {
                RankPair ends = new RankPair(rank(route.group(1), place), rank(route.group(2), place));
                Traffic.Flow flow = new Traffic.Flow(Long.parseLong(route.group(4)), Long.parseLong(route.group(3)));
                // A route has one histogram for both kinds of line.
                for (int bucket = 0; route.group(5) != null && bucket < Traffic.ignoredBuckets(call); bucket++) {
                    flow = flow.without(Long.parseLong(route.group(5).split(",", -1)[bucket]), bucket);
                }
                seen.flows().merge(ends, flow, Traffic.Flow::plus);
                own.add(ends.from());
            } else if (ownRank.matches()) {
                own.add(rank(ownRank.group(1), place));
            } else if (line.matches("(?i)[EI]\\s+\\d.*")) {
                throw new InputException(place + "expected two ranks, bytes and messages, as pml_monitoring writes");
            }
            whole |= line.equalsIgnoreCase("# OSC");
        }
        if (!whole) {
            throw new InputException(file + " is not output of pml_monitoring, or is cut short: it has no '# OSC'");
        }
        for (int rank : own) {
            if (!senders.add(rank)) {
                throw new InputException(file + ": a second file for rank " + rank + " of one call; give one launch");
            }
        }
    }

    private int rank(String digits, String place) {
        int rank = Integer.parseInt(digits);
        if (rank >= call.commSize()) {
            throw new InputException(place + "rank " + rank + " is not among " + call.commSize() + " ranks");
        }
        return rank;
    }
}
