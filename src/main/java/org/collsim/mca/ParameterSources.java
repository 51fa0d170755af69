package org.collsim.mca;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.collsim.io.InputException;
import org.collsim.release.Release;

/** Where a job's parameters come from, read once and good for any release: files, and the settings beside them. */
public record ParameterSources(List<ParameterFile> files, List<Setting> settings) {
    /**
     * @param parameterFiles parameter files and dumps
     * @param environment of which the {@code OMPI_MCA_*} variables count
     * @param mca names and values in turn, as after mpirun's {@code --mca}
     */
    public static ParameterSources read(
            List<Path> parameterFiles, List<Path> tuneFiles, Map<String, String> environment, List<String> mca) {
        List<ParameterFile> files = new ArrayList<>();
        parameterFiles.forEach(file -> files.add(ParameterFile.read(file)));
        tuneFiles.forEach(file -> files.add(ParameterFile.readTuneFile(file)));
        List<Setting> settings = new ArrayList<>(Parameters.fromEnvironment(environment));
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < mca.size(); i += 2) {
            String earlier = given.put(mca.get(i), mca.get(i + 1));
            if (earlier != null && !earlier.equals(mca.get(i + 1))) {
                throw new InputException("--mca " + mca.get(i) + " is given twice, which mpirun refuses too");
            }
            settings.add(Setting.of(mca.get(i), mca.get(i + 1), Setting.Source.COMMAND_LINE));
        }
        return new ParameterSources(List.copyOf(files), List.copyOf(settings));
    }

    public Parameters parameters(Release release) {
        List<Setting> all = new ArrayList<>();
        files.forEach(file -> all.addAll(file.settings()));
        all.addAll(settings);
        return Parameters.of(release, all);
    }

    /** The release of a dump, else that of {@code ompi_info} on the search path, else the newest; the notes say which. */
    public Release likeliestRelease(String searchPath, Consumer<String> notes) {
        return DefaultRelease.find(files, searchPath, notes);
    }

    /** Tells of each file that is empty, or that Open MPI would not read as meant. */
    public void noteOddFiles(Consumer<String> notes) {
        for (ParameterFile file : files) {
            if (file.settings().isEmpty() && file.version().isEmpty()) {
                notes.accept(file.name() + " holds no parameters");
            } else if (file.crlfLine() > 0) {
                notes.accept(file.name() + ":" + file.crlfLine() + ": " + ParameterFile.CRLF_WARNING);
            }
        }
    }
}
