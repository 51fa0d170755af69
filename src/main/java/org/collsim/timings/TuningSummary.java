package org.collsim.timings;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;

/** Reads {@code detail.out} of ompi-collectives-tuning: ranks, size, then mean(deviation) for each algorithm. */
final class TuningSummary {
    static final String TITLE_START = "#Nnodes";

    private TuningSummary() {}

    static void read(Path file, String text, Rows rows) {
        Map<Column, String> facts = new EnumMap<>(Column.class);
        Path folder = file.toAbsolutePath().getParent();
        Collective.find(folder == null ? "" : String.valueOf(folder.getFileName()))
                .ifPresent(collective -> facts.put(Column.COLLECTIVE, collective.toString()));
        List<String> algorithms = List.of();
        long number = 0;
        for (String line : (Iterable<String>) text.lines()::iterator) {
            number++;
            List<String> fields = List.of(StringUtils.split(line));
            if (line.startsWith(TITLE_START) && fields.size() > 2) {
                int end = headerEnd(fields);
                algorithms = fields.subList(2, end);
                fields = fields.subList(end, fields.size());
                if (new Series.Facts(facts, rows.options)
                        .text(Column.COLLECTIVE)
                        .isEmpty()) {
                    facts.put(Column.COLLECTIVE, collectiveWith(algorithms, file, rows));
                }
            }
            for (int i = 0; i < algorithms.size() && i + 2 < fields.size(); i++) {
                try {
                    facts.put(Column.RANKS, fields.getFirst());
                    facts.put(Column.ALGORITHM, algorithms.get(i));
                    double micros = Numbers.micros(StringUtils.substringBefore(fields.get(i + 2), '('), true);
                    rows.sink(facts).add(Numbers.whole(Column.BYTES, fields.get(1)), micros, Double.NaN);
                } catch (InputException e) {
                    rows.notes.skipped(file, number, e);
                }
            }
        }
    }

    /** The scripts may write no line end after the header, so that the first row's ranks and size follow at once. */
    private static int headerEnd(List<String> fields) {
        for (int i = 4; i < fields.size(); i++) {
            if (fields.get(i).contains(".")) {
                return i - 2;
            }
        }
        return fields.size();
    }

    private static String collectiveWith(List<String> algorithms, Path file, Rows rows) {
        List<Collective> possible = Stream.of(Collective.values())
                .filter(collective -> algorithms.stream()
                        .allMatch(name -> name.equals("tuned")
                                || TunedAlgorithm.byName(rows.options.release(), collective, name)
                                        .isPresent()))
                .toList();
        if (possible.size() != 1) {
            throw new InputException(file + ": nothing states the collective; add --given collective=...");
        }
        return possible.getFirst().toString();
    }
}
