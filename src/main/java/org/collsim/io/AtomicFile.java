package org.collsim.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;

/** Writes a file whole or not at all. */
public final class AtomicFile {
    /** Produces a file's content. */
    @FunctionalInterface
    public interface Producer<T> {
        void writeTo(T out) throws IOException;
    }

    private AtomicFile() {}

    /** Writes UTF-8 text. */
    public static void write(Path file, Producer<Writer> content) {
        writeBytes(file, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
            content.writeTo(out);
            out.flush();
        });
    }

    /** Writes to a temporary file beside the {@link Destination} and moves it into place; a stream is added to. */
    public static void writeBytes(Path file, Producer<OutputStream> content) {
        FileGuard.writing(file);
        Destination target = Destination.of(file);
        try {
            if (target.isStandardOutput() || target.descriptor() == Destination.STANDARD_ERROR) {
                // Opened anew it would have a position of its own, and what is printed later would land on top.
                content.writeTo(
                        new FileOutputStream(target.isStandardOutput() ? FileDescriptor.out : FileDescriptor.err));
            } else if (target.isStream()) {
                try (OutputStream out = Files.newOutputStream(file, APPEND)) {
                    content.writeTo(out);
                }
            } else if (Files.exists(file) && !Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            } else {
                replace(target.path(), content);
            }
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    private static void replace(Path target, Producer<OutputStream> content) throws IOException {
        Path temporary = target.resolveSibling(".collsim-" + Long.toHexString(System.nanoTime()) + ".tmp");
        temporary.toFile().deleteOnExit(); // Ctrl-C skips the finally block, but not this.
        try {
            try (OutputStream out = Files.newOutputStream(temporary, CREATE_NEW)) {
                content.writeTo(out);
            }
            if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
            }
            Files.move(temporary, target, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
