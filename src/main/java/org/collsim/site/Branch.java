package org.collsim.site;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.site.shell.Question;
import org.collsim.site.shell.ShellWord;

/** One way through a condition that a script leaves open. */
public record Branch(Question question, boolean holds) {
    /** Whether every run of the script takes all the branches of one of these sets. */
    public static boolean coverAllRuns(List<Set<Branch>> ways) {
        if (ways.isEmpty() || ways.contains(Set.<Branch>of())) {
            return !ways.isEmpty();
        }
        Question question = ways.getFirst().iterator().next().question;
        return Stream.of(true, false)
                .allMatch(holds -> coverAllRuns(ways.stream()
                        .filter(way -> !way.contains(new Branch(question, !holds)))
                        .map(way -> way.stream()
                                .filter(branch -> !branch.question.equals(question))
                                .collect(toSet()))
                        .toList()));
    }

    @Override
    public String toString() {
        return question.text().isEmpty()
                ? question.file() + ":" + question.line() + " changes no setting"
                : "'" + ShellWord.shown(question.text()) + "' is " + holds + " (" + question.file() + ":"
                        + question.line() + ")";
    }
}
