package org.collsim.mca.source;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.HanParameters;
import org.collsim.mca.ParameterNames;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/**
 * Where one launch's parameters come from, read once and good for any release.
 *
 * @param programs what the launcher's options give each of its programs
 * @param settings the environment, and what beats those
 * @param home the folder that {@code ~/} stands for
 */
public record ParameterSources(
        List<ParameterFile> files,
        List<TuneFile> tuneFiles,
        List<ProgramSettings> programs,
        List<Setting> settings,
        String home) {
    /**
     * @param options those of {@code --mca}, among which mpirun refuses repeats
     * @param globalOptions those of {@code --gmca}
     * @param exports those of {@code -x}
     * @param ofWrapper what a script around the program sets
     */
    public record ProgramSettings(
            List<Setting> options, List<Setting> globalOptions, List<Setting> exports, List<Setting> ofWrapper) {
        public Stream<Setting> all() {
            return Stream.of(options, globalOptions, exports, ofWrapper).flatMap(List::stream);
        }
    }

    /** The parameter that names the parameter files to read, the strongest first. */
    public static final String FILE_LIST = "mca_base_param_files";

    public Parameters parameters(Release release) {
        return parameters(release, 0);
    }

    /** Those of one program of a launch that has several. */
    public Parameters parameters(Release release, int program) {
        return resolve(release, program, new ArrayList<>());
    }

    /** All that the launch is given outside files. */
    public Stream<Setting> given() {
        return Stream.concat(programs.stream().flatMap(ProgramSettings::all), settings.stream());
    }

    /** What that release refuses or ignores, and what is not known. */
    public List<Caveat> caveats(Release release) {
        List<Caveat> caveats = new ArrayList<>();
        IntStream.range(0, Math.max(1, programs.size())).forEach(program -> resolve(release, program, caveats));
        return caveats;
    }

    /** Tells of each file that is empty, or that Open MPI would not read as meant. */
    public void noteOddFiles(Consumer<String> notes) {
        for (ParameterFile file : files) {
            if (file.settings().isEmpty()
                    && file.version().isEmpty()
                    && file.caveats().isEmpty()) {
                notes.accept(file.name() + " holds no parameters");
            } else if (file.crlfLine() > 0) {
                notes.accept(file.name() + ":" + file.crlfLine() + ": " + ParameterFile.CRLF_WARNING);
            }
        }
        tuneFiles.stream()
                .filter(file -> file.text().contains("\r\n"))
                .forEach(file -> notes.accept(file.name() + ": " + ParameterFile.CRLF_WARNING));
    }

    private List<Setting> ofLauncher(Release release, int program, List<Caveat> caveats) {
        boolean prrte = release.has(SelectionTrait.PRRTE_LAUNCHER);
        ProgramSettings first = programs.getFirst();
        ProgramSettings own = programs.get(program);
        List<Setting> options =
                Stream.concat(own.options.stream(), own.globalOptions.stream()).toList();
        if (!release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS)) {
            (prrte ? List.of(options) : List.of(own.options, own.globalOptions))
                    .forEach(some -> TuneFile.refuseRepeats(some, !prrte, caveats));
        }
        List<Setting> given = new ArrayList<>();
        (prrte ? programs : List.of(first)).forEach(each -> given.addAll(each.options));
        given.addAll(first.globalOptions);
        for (Setting list : Stream.concat(settings.stream(), given.stream())
                .filter(setting -> setting.name().equals("mca_base_env_list"))
                .toList()) {
            Pattern.compile("OMPI_MCA_(\\w++)=([^;]*+)")
                    .matcher(list.value())
                    .results()
                    .forEach(match -> given.add(new Setting(
                            match.group(1),
                            match.group(2),
                            prrte ? Source.TUNE_FILE : Source.COMMAND_LINE,
                            list.file(),
                            list.line())));
        }
        if (prrte) {
            // The first program's -x holds for all, and of two for one name the first wins.
            for (ProgramSettings each : List.of(first, own)) {
                given.addAll(each.globalOptions);
                given.addAll(each.exports.reversed());
            }
        } else {
            given.addAll(own.exports);
            options.stream()
                    .filter(setting -> program > 0
                            && first.all()
                                    .noneMatch(same -> same.name().equals(setting.name())
                                            && same.value().equals(setting.value())))
                    .forEach(setting -> caveats.add(Caveat.of(
                            CaveatKind.INEFFECTIVE,
                            setting,
                            "up to 4.1, mpirun ignores --mca after the first program",
                            "move it before the first program")));
        }
        given.addAll(own.ofWrapper);
        return given;
    }

    private Parameters resolve(Release release, int program, List<Caveat> caveats) {
        boolean prrte = release.has(SelectionTrait.PRRTE_LAUNCHER);
        List<Setting> given = programs.isEmpty() ? new ArrayList<>() : ofLauncher(release, program, caveats);
        given.addAll(settings);
        given.addAll(TuneFile.settings(tuneFiles, release, caveats));
        List<Setting> all = new ArrayList<>();
        Optional<Setting> list = fileList(release, given);
        list.ifPresent(setting -> all.addAll(listed(setting, prrte ? Source.SYSTEM_FILE : Source.USER_FILE, caveats)));
        for (ParameterFile file : files) {
            // The list replaces the usual files, but from 5.0 mpirun passes the user's on by itself.
            if (list.isEmpty() || !file.name().endsWith(prrte ? "openmpi-mca-params.conf" : "mca-params.conf")) {
                all.addAll(file.settings());
                caveats.addAll(file.caveats());
            }
        }
        all.addAll(given);
        all.replaceAll(
                setting -> setting.name().endsWith("_filename") ? setting.withValue(atHome(setting.value())) : setting);
        return known(Parameters.of(release, all), caveats);
    }

    private Optional<Setting> fileList(Release release, List<Setting> given) {
        Parameters parameters = Parameters.of(
                release,
                Stream.concat(files.stream().flatMap(file -> file.settings().stream()), given.stream())
                        .filter(setting ->
                                setting.source() == Source.ENVIRONMENT || setting.source() == Source.COMMAND_LINE)
                        .toList());
        return parameters
                .find(FILE_LIST)
                .or(() ->
                        parameters.find("mca_param_files").filter(old -> !release.has(SelectionTrait.PRRTE_LAUNCHER)));
    }

    private List<Setting> listed(Setting list, Source source, List<Caveat> caveats) {
        List<Setting> listed = new ArrayList<>();
        for (String name : list.value().split(",", -1)) {
            File file = new File(atHome(name));
            if (file.isFile()) {
                ParameterFile read =
                        new AssignmentReader(file.getPath(), source, true).read(InputFiles.text(file.toPath()));
                listed.addAll(0, read.settings());
                caveats.addAll(read.caveats());
            } else if (!name.matches("none|/dev/null|") && !name.contains(Setting.UNKNOWN)) {
                caveats.add(Caveat.of(
                        CaveatKind.UNSEEN,
                        list,
                        "cannot tell what " + name + " sets: it is not here, and Open MPI passes over a missing file",
                        "give a copy with --params, or " + Caveat.EXACT_WAY));
            }
        }
        return listed;
    }

    private String atHome(String path) {
        return path.startsWith("~/") ? home + path.substring(1) : path;
    }

    /** Leaves out each parameter whose winning value is not known, with all that it overrides. */
    private static Parameters known(Parameters all, List<Caveat> caveats) {
        List<Setting> known = new ArrayList<>();
        for (Setting setting : all.settings()) {
            Setting winner = all.find(setting.name()).orElseThrow();
            if (!(setting.name() + setting.value() + winner.value()).contains(Setting.UNKNOWN)
                    || !setting.isExplicit()) {
                known.add(setting);
            } else if (setting.equals(winner)
                    && setting.name()
                            .matches("coll.*|btl|pml|mca_.*files|mca_base_env_list|" + Setting.UNKNOWN + ".*")) {
                caveats.add(unknown(all.release(), setting));
                if (List.of(TunedParameters.USE_DYNAMIC_RULES, HanParameters.USE_FILE)
                        .contains(setting.name())) {
                    known.add(setting.withValue("1"));
                }
            }
        }
        return known.equals(all.settings()) ? all : Parameters.of(all.release(), known);
    }

    private static Caveat unknown(Release release, Setting setting) {
        String name = setting.name().replace(Setting.UNKNOWN, "");
        String value = setting.value().replace(Setting.UNKNOWN, "");
        String remedy = name.equals(TunedParameters.RULES_FILENAME)
                ? "give the file with --rules"
                : name.equals(HanParameters.RULES_FILENAME)
                        ? "give the file with --han-rules"
                        : "give the value with --mca";
        ParameterNames names = new ParameterNames(Parameters.none(release));
        boolean misspelt = name.equals(setting.name()) && name.startsWith("coll_") && !names.has(name);
        return Caveat.of(
                CaveatKind.UNKNOWN,
                setting,
                name.endsWith("_filename")
                        ? "cannot tell what the rule file " + value + " holds: it is not here, or the job makes it"
                        : "cannot tell what " + name + " is set to (" + value + "), so it is not checked",
                misspelt
                        ? "Open MPI " + release + " has no such parameter; " + names.hint(name)
                        : remedy + ", or " + Caveat.EXACT_WAY);
    }
}
