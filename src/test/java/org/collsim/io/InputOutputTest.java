package org.collsim.io;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.files.Tsv;
import org.collsim.io.text.Sizes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputOutputTest {
    @ParameterizedTest
    @CsvSource({"0,0,0 B", "4k,4096,4 KiB", "64 KiB,65536,64 KiB", "1.5MB,1572864,1536 KiB", "65535 bytes,65535,65535 B"
    })
    void sizesAreReadAsPeopleWriteThemAndWrittenExactly(String typed, long bytes, String written) {
        assertThat(Sizes.parse(typed)).isEqualTo(bytes);
        assertThat(Sizes.format(bytes)).isEqualTo(written);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "comm_size\tcount\n48\t7\n",
                "Calls, by hand\r\n\r\nCount;Comm Size\r\n;\r\n7.0;4.8E+01\r\n",
                "x,comm_size,count\nq,48, 7 "
            })
    void aBatchMayComeFromASpreadsheet(String text) throws IOException {
        Tsv rows = new Tsv("batch", new ByteArrayInputStream(text.getBytes(UTF_16)), List.of("count", "comm_size"));

        assertThat(rows.next()).isTrue();
        assertThat(List.of(rows.integer(0), rows.integer(1))).containsExactly(7, 48);
        assertThat(rows.next()).isFalse();
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse(@TempDir Path scratch) throws IOException {
        Path file = Files.writeString(scratch.resolve("site.rules"), "old");

        assertThatThrownBy(() -> AtomicFile.write(file, out -> {
                    out.write("half".repeat(100_000));
                    throw new IOException("No space left on device");
                }))
                .hasMessage(file + ": No space left on device");

        assertThat(file).hasContent("old");
        assertThat(scratch.toFile().list()).containsExactly("site.rules");
    }

    @Test
    void aWriteGoesThroughALinkAndKeepsPermissions(@TempDir Path scratch) throws IOException {
        Path file = Files.writeString(scratch.resolve("site.rules"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(scratch.resolve("link"), file);

        AtomicFile.write(link, out -> out.write("new"));

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }
}
