package org.collsim.timings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.io.files.TableHeader;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;

/** Walks files and folders, and hands each file to the reader of its format. */
final class TimingFiles {

    private static final int SHORTEST_ROW_BYTES = 8;

    private static final List<String> ARCHIVES = List.of(".tar", ".tar.gz", ".tgz", ".zip", ".xls", ".xlsx");
    private static final List<String> NEVER_RESULTS = List.of(".sh", ".sbatch", ".rules", ".json", ".md", ".file");

    /** A terminal's colours, and the prefix of mpirun's {@code --tag-output}. */
    private static final Pattern DECORATION = Pattern.compile("\\e\\[[\\d;]{0,20}m|\\[[\\w@,.-]{1,200}]<stdout>:");

    private final Notes notes;
    private final Rows rows;
    private final Set<Path> seen = new HashSet<>();
    private final List<Path> campaigns = new ArrayList<>();

    TimingFiles(ReadOptions options) {
        rows = new Rows(options);
        notes = rows.notes;
    }

    static void requireWithinLimit(Path file, long rowCount) {
        if (rowCount > Rows.LIMIT) {
            throw new InputException(file + ": the timings are past the limit of 10 million rows");
        }
    }

    Measurements read(List<Path> inputs) {
        for (Path input : inputs) {
            long before = rows.count();
            int filesBefore = seen.size();
            try {
                if (Files.isDirectory(input)) {
                    readFolder(input);
                } else {
                    readFile(input, true);
                }
            } catch (IOException e) {
                throw InputException.of(input, e);
            } catch (UncheckedIOException e) {
                throw InputException.of(input, requireNonNull(e.getCause()));
            }
            boolean readBefore = seen.size() == filesBefore && !Files.isDirectory(input);
            if (rows.count() == before && !readBefore) {
                notes.add(input, "holds no usable timings");
            }
        }
        if (rows.count() == 0) {
            throw new InputException(inputs.isEmpty() ? "name a file or folder of timings" : notes.brief());
        }
        if (campaigns.size() > 1) {
            notes.add(
                    Words.list(campaigns, "and"),
                    "rows with the same job and layout count as repetitions, whichever of these they come from");
        }
        Measurements measurements = rows.finish();
        if (measurements.rows() == 0) {
            throw new InputException(rows.unnamed()
                    .orElse("no timings are left: all are of empty calls, or left out by --only or --metric"));
        }
        return measurements;
    }

    private void readFolder(Path folder) throws IOException {
        campaigns.add(folder);
        List<Path> files;
        try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files = walk.filter(Files::isRegularFile).sorted().toList();
        }
        Set<Path> foldersWithLogs = files.stream()
                .filter(RunName::isStandard)
                .map(file -> file.resolveSibling("."))
                .collect(toSet());
        for (Path file : files) {
            String name = String.valueOf(file.getFileName());
            // ompi-collectives-tuning derives these two from the logs beside them.
            boolean derived = name.equals("best.out")
                    || (name.equals("detail.out") && foldersWithLogs.contains(file.resolveSibling(".")));
            if (!derived && !name.startsWith(".") && NEVER_RESULTS.stream().noneMatch(name::endsWith)) {
                readInFolder(file);
            }
        }
    }

    /** One bad file must not cost the rest of a campaign. */
    private void readInFolder(Path file) {
        try {
            readFile(file, false);
        } catch (IOException e) {
            notes.add(file, "left out: " + InputException.reason(e));
        } catch (InputException e) {
            notes.add("left out", String.valueOf(e.getMessage()));
        }
        requireWithinLimit(file, rows.count());
    }

    private void readFile(Path file, boolean named) throws IOException {
        String name = String.valueOf(file.getFileName());
        if (!seen.add(Files.isRegularFile(file) ? file.toRealPath() : file)) {
            return;
        }
        if (ARCHIVES.stream().anyMatch(name::endsWith)) {
            throw new InputException(file + ": unpack it, or save it as CSV, first");
        }
        if (name.endsWith(RunName.UNFINISHED)) {
            notes.add(file, "this run did not finish; the rows that it printed are used");
        }
        try (InputStream bytes = InputFiles.open(file);
                BufferedReader text = new BufferedReader(InputFiles.reader(bytes))) {
            Optional<TableHeader> header = CsvTimings.findHeader(text);
            if (header.isPresent()) {
                requireWithinLimit(file, linesOfHugeFile(file) - header.get().line());
                if (named) {
                    campaigns.add(file);
                }
                for (long line = 1; line < header.get().line(); line++) {
                    text.readLine();
                }
                new CsvTimings(file, rows, header.get()).read(text);
            } else {
                StringWriter log = new StringWriter();
                IOUtils.copyLarge(text, log, 0, InputFiles.MAX_BYTES + 1L);
                readLog(file, log.toString());
            }
        } catch (EOFException | UncheckedIOException e) {
            notes.add(file, "the packed file is cut off or damaged; the rows before that are used");
        }
    }

    /** Counts the lines that have a digit, which is far quicker than parsing them. 0 for a small or packed file. */
    private static long linesOfHugeFile(Path file) throws IOException {
        if (!Files.isRegularFile(file)
                || Files.size(file) <= Rows.LIMIT * SHORTEST_ROW_BYTES
                || InputFiles.isPacked(file)) {
            return 0;
        }
        long lines = 0;
        int digit = 0;
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = Files.newInputStream(file)) {
            for (int read; lines <= 2 * Rows.LIMIT && (read = in.read(buffer)) > 0; ) {
                for (int i = 0; i < read; i++) {
                    if (buffer[i] == '\n') {
                        lines += digit;
                        digit = 0;
                    } else if (digit == 0 && buffer[i] >= '0' && buffer[i] <= '9') {
                        digit = 1;
                    }
                }
            }
        }
        return lines;
    }

    private void readLog(Path file, String raw) {
        if (raw.length() > InputFiles.MAX_BYTES) {
            throw new InputException(file + ": a log is limited to " + Sizes.format(InputFiles.MAX_BYTES));
        }
        String text = raw.contains("[") ? DECORATION.matcher(raw).replaceAll("") : raw;
        text = text.replace('\u00a0', ' ');
        if (text.contains(OsuDialect.TITLE_START)) {
            new BenchmarkLog(file, rows, new OsuDialect()).read(text);
        } else if (text.contains(ImbDialect.TITLE_START)) {
            new BenchmarkLog(file, rows, new ImbDialect()).read(text);
        } else if (text.contains(TuningSummary.TITLE_START)) {
            TuningSummary.read(file, text, rows);
        } else if (text.isBlank()) {
            notes.add(file, "is empty");
        } else {
            notes.add(
                    file,
                    "has no results of OSU or IMB, nor a CSV header such as collective,algorithm,ranks,bytes,avg_us");
        }
    }
}
