package org.collsim.io.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.collsim.io.InputException;

/** Writes a file whole or not at all. */
public final class AtomicFile {
    /** Produces a file's content. */
    @FunctionalInterface
    public interface Producer<T> {
        void writeTo(T out) throws IOException;
    }

    private static final String KEPT = "unix:uid,gid,mode,nlink";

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
        writeTogether(Map.of(file, content));
    }

    /** Writes several files, and replaces none before the content of all has been written. */
    public static void writeTogether(Map<Path, Producer<OutputStream>> files) {
        Map<Path, Path> drafts = new LinkedHashMap<>();
        try {
            files.forEach((file, content) -> draft(file, content, drafts));
            drafts.forEach(AtomicFile::replace);
        } finally {
            drafts.values().forEach(draft -> draft.toFile().delete());
        }
    }

    private static void draft(Path file, Producer<OutputStream> content, Map<Path, Path> drafts) {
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
                Path draft = target.path().resolveSibling(".collsim-" + Long.toHexString(System.nanoTime()) + ".tmp");
                draft.toFile().deleteOnExit(); // Ctrl-C skips the finally block, but not this.
                drafts.put(target.path(), draft);
                if (Files.isReadable(file)) {
                    Files.copy(file, draft, COPY_ATTRIBUTES);
                } else {
                    Files.createFile(draft);
                }
                try (OutputStream out = Files.newOutputStream(draft)) {
                    content.writeTo(out);
                }
            }
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    /** A move is atomic, but would cut other hard links, and only root can give the draft another owner. Then the old file is filled instead. */
    private static void replace(Path target, Path draft) {
        try {
            if (!Files.exists(target)
                    || !target.getFileSystem().supportedFileAttributeViews().contains("unix")
                    || Files.readAttributes(target, KEPT).equals(Files.readAttributes(draft, KEPT))) {
                Files.move(draft, target, ATOMIC_MOVE);
                return;
            }
            try (FileChannel out = FileChannel.open(target, WRITE)) {
                out.truncate(Files.copy(draft, Channels.newOutputStream(out)));
            }
        } catch (IOException e) {
            throw InputException.of(target, e);
        }
    }
}
