package org.collsim.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Input that collsim cannot use. The message is complete: it names the place, the cause and often the remedy. */
public class InputException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    /** An error at a line of a file, counted from 1. */
    public static InputException at(Object file, long line, String message) {
        return new InputException(file + ":" + line + ": " + message);
    }

    /** A file that could not be read or written, with the system's reason in plain words. */
    public static InputException of(Object file, IOException cause) {
        InputException error = new InputException(file + ": " + reason(cause));
        error.initCause(cause);
        return error;
    }

    /** The system's reason for a failure, without the file's name. */
    public static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        return String.valueOf(cause instanceof FileSystemException system ? system.getReason() : cause.getMessage());
    }
}
