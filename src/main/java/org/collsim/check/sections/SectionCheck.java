package org.collsim.check.sections;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import org.collsim.rules.CollectiveIds;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;

/** Sections that tuned never consults, or that are for another collective than they seem. */
public final class SectionCheck {
    private SectionCheck() {}

    /** Goes on to the blocks and rules of the others; with a profile, only of its collectives. */
    public static void run(Subject subject) {
        Scope scope = subject.options.scope();
        for (ConsultedSection section :
                subject.meant().map(file -> consulted(subject, file)).orElse(List.of())) {
            if (scope.profile().isEmpty() || scope.collectives().contains(section.collective())) {
                for (ConsultedSection.Served block : BlockCheck.run(subject, section)) {
                    ThresholdCheck.run(subject, block);
                    ColumnCheck.run(subject, block);
                    FallbackCheck.run(subject, block);
                    CommentCheck.run(subject, block);
                }
            }
        }
    }

    private static List<ConsultedSection> consulted(Subject subject, RuleFile file) {
        List<String> names = CollectiveIds.names(subject.release);
        List<ConsultedSection> consulted = new ArrayList<>();
        for (Section section : file.sections()) {
            String name = names.get(section.id());
            Culprit spot = Culprit.at(section.offset());
            Optional<Collective> collective = CollectiveIds.consulted(subject.release, section.id());
            Section winner = collective.flatMap(file::section).orElse(section);
            if (collective.isEmpty() && !section.blocks().isEmpty()) {
                subject.findings.add(
                        Code.COLLECTIVE_NOT_TUNED,
                        Severity.WARNING,
                        spot,
                        () -> new Wording(
                                "Open MPI " + subject.release + " never consults rules for " + name + " (id "
                                        + section.id() + ")",
                                "remove this section, or check its id"));
            } else if (winner.offset() != section.offset()) {
                subject.findings.add(
                        new Topic(Code.UNSORTED_OR_REPEATED_ENTRY, Severity.WARNING, "section"),
                        spot,
                        () -> new Wording(
                                "these " + name + " rules never apply: the section at line "
                                        + file.text().line(winner.offset()) + " replaces them",
                                "merge the two sections"));
            } else {
                collective.ifPresent(known -> consulted.add(ConsultedSection.of(file, known, section)));
            }
            if (file.format() == RuleFile.Format.CLASSIC) {
                compareWithComment(subject, file, section, names);
            }
        }
        return consulted;
    }

    private static void compareWithComment(Subject subject, RuleFile file, Section section, List<String> names) {
        String comment = CommentCheck.comment(file.text(), section.offset());
        List<String> mentioned = Stream.of(comment.replace("mpi_", "")
                        .replaceAll("reduce[- ]?scatter([-_ ]?(block))?", "reduce_scatter_$2")
                        .split("\\W+", -1))
                .map(word -> word.replaceFirst("_$", ""))
                .filter(names::contains)
                .toList();
        String actual = names.get(section.id());
        if (mentioned.size() == 1 && !mentioned.contains(actual)) {
            subject.findings.add(
                    Code.COLLECTIVE_ID_RENUMBERED,
                    Severity.WARNING,
                    Culprit.at(section.offset()),
                    () -> new Wording(
                            "in Open MPI " + subject.release + " id " + section.id() + " is " + actual + ", not "
                                    + mentioned.get(0),
                            "write " + names.indexOf(mentioned.get(0)) + " for " + mentioned.get(0)));
        }
    }
}
