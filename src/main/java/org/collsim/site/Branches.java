package org.collsim.site;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.site.shell.Question;

/** Reads a script again for each answer to a condition that matters, so that each branch gets launches of its own. */
final class Branches {
    /** After so many readings, what further conditions change stays unknown. */
    private static final int MAX_READINGS = 200;

    /** A launch that depends only on one of these succeeding counts as certain. */
    private static final Pattern CHORE =
            Pattern.compile("(?s)(cd|(IFS=\\S* )?read|module|ml|mkdir|make|source|\\.)\\b.*");

    private int readings;

    /** @param both a reading that takes both ways at each condition that it has no answer for */
    List<Launch> explore(JobScript both) {
        List<Launch> launches = new ArrayList<>(both.launches);
        for (Question question : both.shell.openQuestions()) {
            readings += 2;
            if (readings > MAX_READINGS) {
                break;
            }
            JobScript yes = both.answering(question, true);
            JobScript no = both.answering(question, false);
            Branch taken = new Branch(both.asWritten(question), true);
            Branch other = new Branch(taken.question(), false);
            boolean same = yes.launches.equals(no.launches);
            boolean exitsDiffer = yes.shell.exitLine() != no.shell.exitLine();
            if (same && (yes.starts == no.starts || exitsDiffer)) {
                continue;
            }
            if (same
                    || !Set.copyOf(both.launches)
                            .equals(Stream.concat(yes.launches.stream(), no.launches.stream())
                                    .collect(toSet()))) {
                List<Launch> first = explore(yes);
                List<Launch> second = explore(no);
                return Stream.concat(
                                first.stream().map(launch -> second.contains(launch) ? launch : launch.under(taken)),
                                second.stream()
                                        .filter(launch -> !first.contains(launch))
                                        .map(launch -> launch.under(other)))
                        .toList();
            }
            // The condition only decides which launches are reached. One that just ends the job early is no branch.
            boolean guards = (yes.launches.containsAll(no.launches) || no.launches.containsAll(yes.launches))
                    && (exitsDiffer || CHORE.matcher(question.text()).matches());
            for (int i = 0; i < launches.size() && !guards; i++) {
                Launch launch = both.launches.get(i);
                if (!yes.launches.contains(launch) || !no.launches.contains(launch)) {
                    launches.set(i, launches.get(i).under(yes.launches.contains(launch) ? taken : other));
                }
            }
        }
        return Collections.unmodifiableList(launches);
    }
}
