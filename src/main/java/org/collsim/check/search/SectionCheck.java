package org.collsim.check.search;

import static org.collsim.check.Code.COLLECTIVE_ID_RENUMBERED;
import static org.collsim.check.Code.COLLECTIVE_NOT_TUNED;
import static org.collsim.check.Code.UNSORTED_OR_REPEATED_ENTRY;
import static org.collsim.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.map.Scope;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.ids.CollectiveIds;

/** Sections that tuned never consults, or that are for another collective than they seem. */
final class SectionCheck {
    private SectionCheck() {}

    /** Goes on to the blocks and rules of the others; with a profile, only of its collectives. */
    static void run(CheckContext context) {
        Scope scope = context.scope;
        for (ConsultedSection section :
                context.meant().map(file -> consulted(context, file)).orElse(List.of())) {
            if (scope.profile().isEmpty() || scope.collectives().contains(section.collective())) {
                for (Served block : BlockCheck.run(context, section)) {
                    ThresholdCheck.run(context, block);
                    ColumnCheck.run(context, block);
                    FallbackCheck.run(context, block);
                    CommentCheck.run(context, block);
                }
            }
        }
    }

    private static List<ConsultedSection> consulted(CheckContext context, RuleFile file) {
        List<String> names = CollectiveIds.names(context.release);
        List<ConsultedSection> consulted = new ArrayList<>();
        for (Section section : file.sections()) {
            String name = names.get(section.id());
            Location location = Location.at(section.offset());
            Optional<Collective> collective = CollectiveIds.consulted(context.release, section.id());
            Section winner = collective.flatMap(file::section).orElse(section);
            if (collective.isEmpty() && !section.blocks().isEmpty()) {
                context.report(
                        COLLECTIVE_NOT_TUNED,
                        WARNING,
                        location,
                        "Open MPI " + context.release + " never consults rules for " + name + " (id " + section.id()
                                + ")",
                        "remove this section, or check its id");
            } else if (winner.offset() != section.offset()) {
                context.report(
                        new Topic(UNSORTED_OR_REPEATED_ENTRY, WARNING, "section"),
                        location,
                        "these " + name + " rules never apply: the section at line "
                                + file.text().line(winner.offset()) + " replaces them",
                        "merge the two sections");
            } else {
                collective.ifPresent(known -> consulted.add(ConsultedSection.of(file, known, section)));
            }
            if (file.format() == RuleFile.Format.CLASSIC) {
                compareWithComment(context, file, section, names);
            }
        }
        return consulted;
    }

    private static void compareWithComment(CheckContext context, RuleFile file, Section section, List<String> names) {
        String comment = CommentCheck.comment(file.text(), section.offset());
        List<String> mentioned = Stream.of(comment.replace("mpi_", "")
                        .replaceAll("reduce[- ]?scatter([-_ ]?(block))?", "reduce_scatter_$2")
                        .split("\\W+", -1))
                .map(word -> word.replaceFirst("_$", ""))
                .filter(names::contains)
                .toList();
        String actual = names.get(section.id());
        if (mentioned.size() == 1 && !mentioned.contains(actual)) {
            context.report(
                    COLLECTIVE_ID_RENUMBERED,
                    WARNING,
                    Location.at(section.offset()),
                    "in Open MPI " + context.release + " id " + section.id() + " is " + actual + ", not "
                            + mentioned.getFirst(),
                    "write " + names.indexOf(mentioned.getFirst()) + " for " + mentioned.getFirst());
        }
    }
}
