package org.collsim.rules;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.ids.CollectiveIds;

/** Writes a draft in the classic format. Max requests are left out for a release that cannot read them. */
final class ClassicWriter {
    private static final int COMMENT_COLUMN = 24;

    private final StringBuilder out = new StringBuilder();
    private final Draft draft;
    private final Release release;
    private final boolean fifthColumn;

    ClassicWriter(Draft draft, Release release) {
        this.draft = draft;
        this.release = release;
        // The header makes older releases drop the file, so it is written only when it is needed.
        fifthColumn = release.has(SelectionTrait.VERSION_HEADER)
                && draft.bands().values().stream()
                        .flatMap(List::stream)
                        .flatMap(band -> band.steps().stream())
                        .anyMatch(step -> step.column(Knob.MAX_REQUESTS, release) > 0);
    }

    String write() {
        out.append(fifthColumn ? ClassicReader.VERSION_HEADER + "2\n" : "");
        comments("", draft.comments());
        line(draft.bands().size(), "collectives");
        draft.bands().forEach(this::section);
        out.append(draft.closing().isEmpty() ? "" : "\n");
        comments("", draft.closing());
        return out.toString();
    }

    private void section(Collective collective, List<Draft.Band> bands) {
        int id = CollectiveIds.of(release, collective);
        if (id < 0) {
            throw new InputException("Open MPI " + release + " has no rule id for " + collective);
        }
        out.append('\n');
        line(id, collective.toString());
        line(bands.size(), "blocks");
        boolean shifted = release.has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
        for (int i = 0; i < bands.size(); i++) {
            Draft.Band band = bands.get(i);
            boolean last = i == bands.size() - 1;
            int from = i == 0 ? Math.min(2, band.fromRanks()) : band.fromRanks();
            int next = last ? Integer.MAX_VALUE : bands.get(i + 1).fromRanks();
            comments("  ", band.comments());
            line("  " + (shifted ? next : from), "ranks " + from + (last ? " and up" : " to " + (next - 1)));
            line(
                    "  " + band.steps().size(),
                    "rules: size, algorithm, fanout, segment size" + (fifthColumn ? ", max requests" : ""));
            band.steps().forEach(this::rule);
        }
    }

    private void rule(Draft.Step step) {
        Choice choice = step.choice();
        String name = choice == null ? "default" : choice.algorithm().nameIn(release);
        int lastLine = step.comment().lastIndexOf('\n') + 1;
        comments("    ", step.comment().substring(0, lastLine).lines().toList());
        String comment = step.comment().substring(lastLine);
        boolean saysName = comment.startsWith(name + " ") || comment.startsWith(name + ",");
        line(
                "    " + step.fromBytes() + " " + step.columns(release, fifthColumn),
                comment.isEmpty() ? name : saysName ? comment : name + ": " + comment);
    }

    private void comments(String indent, List<String> lines) {
        for (String line : lines) {
            out.append((indent + "# " + Words.printable(line)).stripTrailing()).append('\n');
        }
    }

    private void line(Object numbers, String comment) {
        out.append(StringUtils.rightPad(numbers + " ", COMMENT_COLUMN) + "# " + Words.printable(comment) + "\n");
    }
}
