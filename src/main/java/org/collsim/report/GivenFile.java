package org.collsim.report;

import java.util.List;
import java.util.stream.Stream;
import org.collsim.select.Configuration;

/** A rule file of either component. */
public record GivenFile(String file, boolean loads) {
    /** Tuned's file comes before han's. */
    public static List<GivenFile> of(Configuration configuration) {
        return Stream.concat(
                        configuration.rules().stream()
                                .map(file -> new GivenFile(file.text().name(), file.loads())),
                        configuration.hanRules().stream()
                                .map(file -> new GivenFile(file.text().name(), file.loads())))
                .toList();
    }
}
