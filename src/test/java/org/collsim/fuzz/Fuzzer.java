package org.collsim.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.file.PathUtils;
import org.collsim.io.InputException;

/** Jazzer's entry points. Its argument names a {@link Parser}. */
public final class Fuzzer {
    private static final Path CORPUS = Path.of("target/corpus");

    private static Parser parser;
    private static Path scratch;

    private Fuzzer() {}

    public static void fuzzerInitialize(String[] args) throws IOException {
        parser = Parser.valueOf(args[0].toUpperCase(Locale.ROOT));
        scratch = Files.createDirectories(Path.of("target/fuzz"));
        PathUtils.cleanDirectory(Files.createDirectories(CORPUS));
        for (Path seed : parser.seeds()) {
            Files.copy(seed, CORPUS.resolve(seed.getFileName()));
        }
    }

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        try {
            parser.parse(bytes, scratch);
        } catch (InputException refusal) {
            if (refusal.getMessage().isBlank()) {
                throw new AssertionError("a refusal must say why", refusal);
            }
        }
    }
}
