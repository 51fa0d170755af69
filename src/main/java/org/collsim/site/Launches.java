package org.collsim.site;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.ParameterFile;
import org.collsim.mca.source.ParameterSources;
import org.collsim.mca.source.TuneFile;
import org.collsim.mpi.Layout;

/** Puts together what people have of a job. */
public final class Launches {
    private Launches() {}

    /**
     * Each different launch, in order; there is at least one.
     *
     * @param files parameter files, dumps, modules and job scripts
     * @param tuneLists each as after one {@code --tune}, with commas between its files
     * @param environment what the job inherits
     * @param mca names and values in turn, which beat a script's
     * @param home the user's folder
     * @param command one such as {@code srun ./app} that follows the files, and is read and not run
     */
    public static List<Launch> read(
            Optional<Install> install,
            List<Path> files,
            List<String> tuneLists,
            Map<String, String> environment,
            List<String> mca,
            String home,
            List<String> command) {
        List<ParameterFile> parameterFiles =
                new ArrayList<>(install.map(own -> own.files(home)).orElse(List.of()));
        Map<String, String> scripts = new LinkedHashMap<>();
        for (Path file : files) {
            String text = InputFiles.text(file);
            if (JobScript.isScript(file.toString(), text)
                    && (text.startsWith("#!") || ParameterFile.dump("", text).isEmpty())) {
                scripts.put(file.toString(), text);
            } else {
                parameterFiles.add(ParameterFile.parse(file.toString(), text));
            }
        }
        if (!command.isEmpty()) {
            scripts.put(
                    JobScript.COMMAND,
                    command.stream()
                            .map(word -> word.matches("\\w+=.*")
                                    ? word.replaceFirst("=.*", "=") + Words.shellQuote(word.split("=", 2)[1])
                                    : Words.shellQuote(word))
                            .collect(joining(" ")));
        }
        List<TuneFile> tuneFiles = new ArrayList<>();
        for (int option = 0; option < tuneLists.size(); option++) {
            for (String name : tuneLists.get(option).split(",", -1)) {
                tuneFiles.add(new TuneFile(name, InputFiles.text(Path.of(name)), -1 - option));
            }
        }
        List<Setting> given = options(mca);
        ParameterSources inherited =
                new ParameterSources(List.of(), List.of(), List.of(), Parameters.fromEnvironment(environment), home);
        List<Launch> launches = scripts.isEmpty()
                ? List.of(
                        new Launch("", inherited, 0, Layout.UNKNOWN, Optional.empty(), List.of(), Map.of(), List.of()))
                : JobScript.read(scripts, environment, home);
        return launches.stream()
                .map(own -> new Launch(
                        own.place(),
                        new ParameterSources(
                                parameterFiles,
                                tuneFiles.isEmpty() ? own.sources().tuneFiles() : tuneFiles,
                                own.sources().programs(),
                                Stream.concat(own.sources().settings().stream(), given.stream())
                                        .toList(),
                                home),
                        own.ranks(),
                        own.layout(),
                        own.version().filter(version -> install.isEmpty()),
                        own.caveats().stream()
                                .filter(caveat -> given.stream()
                                        .noneMatch(setting -> setting.name().equals(caveat.parameter())))
                                .filter(caveat -> tuneFiles.isEmpty()
                                        || !caveat.parameter().equals(JobScript.TUNE))
                                .toList(),
                        own.written(),
                        own.branches()))
                .toList();
    }

    private static List<Setting> options(List<String> mca) {
        Map<String, Setting> given = new LinkedHashMap<>();
        for (int i = 0; i < mca.size(); i += 2) {
            Setting earlier = given.put(mca.get(i), Setting.of(mca.get(i), mca.get(i + 1), Source.COMMAND_LINE));
            if (earlier != null && !earlier.value().equals(mca.get(i + 1))) {
                throw new InputException("--mca " + mca.get(i) + " is given twice, which mpirun refuses too");
            }
        }
        return List.copyOf(given.values());
    }
}
