package org.collsim.io.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps outputs off inputs and off each other, under whatever names. While one is open, it also learns of each file
 * that its thread reads through {@link InputFiles} or writes through {@link AtomicFile}.
 */
public final class FileGuard implements AutoCloseable {
    /** Not an {@link InputException}, which a reader of many files notes and passes over. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Refusal(String message) {
            super(message + "; choose another name");
        }
    }

    private record Output(String name, boolean stream) {}

    private static final ThreadLocal<FileGuard> OPEN = new ThreadLocal<>();

    private final Map<Object, String> inputs = new HashMap<>();
    private final Map<Object, Output> outputs = new HashMap<>();
    private @Nullable Object replaceable;

    private FileGuard() {}

    public static FileGuard open() {
        FileGuard guard = new FileGuard();
        OPEN.set(guard);
        return guard;
    }

    @Override
    public void close() {
        OPEN.remove();
    }

    /** Lets an output replace an input, if the two are one file. */
    public void allow(Path output, Path input) {
        if (!Destination.of(output).isStream() && Objects.equals(identity(output), identity(input))) {
            replaceable = identity(input);
        }
    }

    /** @param name what to call it in a refusal */
    public void addOutput(Path file, String name) {
        Destination destination = Destination.of(file);
        Output output = new Output(name, destination.isStream());
        Object identity = identity(file);
        if (identity == null && output.stream) {
            return;
        }
        Output other = outputs.put(identity == null ? destination.path() : identity, output);
        if (other != null && !(other.stream && output.stream)) {
            throw new Refusal(other.name + " and " + name + " are one file");
        }
        keepApart(name, inputs.get(identity));
    }

    /** @param name what to call it in a refusal */
    public void addInput(Path file, String name) {
        Object identity = identity(file);
        if (identity != null && !identity.equals(replaceable)) {
            inputs.putIfAbsent(identity, name);
            Output output = outputs.get(identity);
            keepApart(output == null ? null : output.name, name);
        }
    }

    static void reading(Path file) {
        FileGuard guard = OPEN.get();
        if (guard != null) {
            guard.addInput(file, "the input " + file);
        }
    }

    static void writing(Path file) {
        FileGuard guard = OPEN.get();
        if (guard != null) {
            keepApart(file.toString(), guard.inputs.get(identity(file)));
        }
    }

    private static void keepApart(@Nullable String output, @Nullable String input) {
        if (output != null && input != null) {
            throw new Refusal(output + " would overwrite " + input);
        }
    }

    /** What all names of a regular file share, hard links too. Null for anything else, which has nothing to lose. */
    private static @Nullable Object identity(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            Object key = attributes.fileKey();
            return !attributes.isRegularFile() ? null : key != null ? key : file.toRealPath();
        } catch (IOException absent) {
            return null;
        }
    }
}
