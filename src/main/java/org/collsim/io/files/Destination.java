package org.collsim.io.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.collsim.io.InputException;

/**
 * Where writing to a name ends up, once all symbolic links are followed. The file need not exist.
 *
 * @param descriptor for a name like {@code /dev/stdout}, the number of the open file that it stands for; else -1
 */
public record Destination(Path path, int descriptor) {
    static final int STANDARD_OUTPUT = 1;
    static final int STANDARD_ERROR = 2;

    private static final Pattern OPEN_FILE = Pattern.compile("(?:/dev|/proc/\\d+(?:/task/\\d+)?)/fd/\\d{1,9}");
    private static final int MAX_LINKS = 40;

    public static Destination of(Path file) {
        try {
            Path path = file.toAbsolutePath();
            for (int links = 0; links < MAX_LINKS; links++) {
                Path folder = path.getParent();
                path = folder == null ? path : folder.toRealPath().resolve(path.getFileName());
                if (OPEN_FILE.matcher(path.toString()).matches()) {
                    return new Destination(path, Integer.parseInt("" + path.getFileName()));
                }
                if (!Files.isSymbolicLink(path)) {
                    return new Destination(path, -1);
                }
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            throw new FileSystemException(null, null, "too many levels of symbolic links");
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    public boolean isStandardOutput() {
        return descriptor == STANDARD_OUTPUT;
    }

    /** Whether it is added to rather than replaced: a device, a pipe, or a file that the shell has opened. */
    public boolean isStream() {
        return descriptor >= 0 || (Files.exists(path) && !Files.isRegularFile(path));
    }
}
