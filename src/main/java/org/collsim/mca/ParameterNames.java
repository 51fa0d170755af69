package org.collsim.mca;

import java.util.ArrayList;
import java.util.List;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** The {@code coll_*} parameters that a release has. */
public final class ParameterNames {
    private ParameterNames() {}

    /** Of rows that start with a range of versions, the other words of those that hold for a release. */
    public static List<String> wordsOf(Release release, List<String> rows) {
        List<String> words = new ArrayList<>();
        for (String row : rows) {
            List<String> all = List.of(row.split(" ", -1));
            if (release.has(Versions.of(all.get(0)))) {
                words.addAll(all.subList(1, all.size()));
            }
        }
        return words;
    }
}
