package org.collsim.io.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;

/** Reads users' files, within the size limit. */
public final class InputFiles {
    /** The largest rule file, dump, listing or machine file. */
    public static final int MAX_BYTES = 64 << 20;

    /** The deepest nesting of JSON and of datatypes. */
    public static final int MAX_NESTING = 100;

    private InputFiles() {}

    /** The exact bytes of a file or pipe. */
    public static byte[] bytes(Path file) throws IOException {
        FileGuard.reading(file);
        if (Files.isRegularFile(file)) {
            requireWithinLimit(file, Files.size(file));
            return Files.readAllBytes(file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return bounded(file, in);
        }
    }

    /** The whole text of a file, which is unpacked if its name ends in {@code .gz}. */
    public static String text(Path file) {
        try (InputStream in = open(file)) {
            requireWithinLimit(file, Files.size(file));
            return IOUtils.toString(reader(new ByteArrayInputStream(bounded(file, in))));
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    /** A stream over a file of any size, which is unpacked if its name ends in {@code .gz}. */
    public static InputStream open(Path file) throws IOException {
        FileGuard.reading(file);
        InputStream in = Files.newInputStream(file);
        return isPacked(file) ? new GZIPInputStream(in, 1 << 16) : in;
    }

    public static boolean isPacked(Path file) {
        return file.toString().endsWith(".gz");
    }

    /** Decodes UTF-8, or UTF-16 where a byte order mark says so. Bytes that are not text become U+FFFD. */
    public static Reader reader(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new BufferedReader(
                new InputStreamReader(in, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8));
    }

    private static byte[] bounded(Path file, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        requireWithinLimit(file, bytes.length);
        return bytes;
    }

    private static void requireWithinLimit(Path file, long bytes) {
        if (bytes > MAX_BYTES) {
            throw new InputException(file + ": larger than the limit of " + Sizes.format(MAX_BYTES));
        }
    }
}
