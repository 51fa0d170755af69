package org.collsim.mca.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;

/**
 * The settings in a parameter file, a module's environment or a pasted dump.
 *
 * @param version the Open MPI version that it names
 * @param crlfLine the first assignment that ends in CR LF, or 0. It is read here as if it did not, but Open MPI keeps
 *     the CR as part of the value, which spoils booleans, algorithms and file names.
 */
public record ParameterFile(
        String name, List<Setting> settings, Optional<String> version, int crlfLine, List<Caveat> caveats) {
    /** What to tell the owner of a file with CR LF. */
    public static final String CRLF_WARNING =
            "its lines end in CR LF. collsim reads past that, but Open MPI keeps the CR,"
                    + " and then rejects booleans, algorithms and file names";

    /** Reads a dump of any kind, or a parameter file whose name tells its precedence. */
    public static ParameterFile read(Path file) {
        return parse(file.toString(), InputFiles.text(file));
    }

    public static ParameterFile parse(String name, String text) {
        Source source = name.endsWith("openmpi-mca-params-override.conf")
                ? Source.OVERRIDE_FILE
                : name.endsWith("openmpi-mca-params.conf") ? Source.SYSTEM_FILE : Source.USER_FILE;
        return dump(name, text)
                .orElseGet(() ->
                        new AssignmentReader(name, source, name.matches(".*mca-params(-override)?\\.conf")).read(text));
    }

    /** Empty unless the text is output of {@code ompi_info} or {@code mpi_show_mca_params}. */
    public static Optional<ParameterFile> dump(String name, String text) {
        return new DumpReader(name, text).read();
    }
}
