package org.collsim.tune.search;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.mpi.Assumption;
import org.collsim.rules.RuleText;

/** Reads back what {@code tune} says at the top of a rule file: the parameters that go with it, and what it assumes. */
public record TunedHeader(Map<String, String> parameters, Set<Assumption> assumed) {
    private static final Pattern PARAMETER = Pattern.compile("(?:#|\")\\s{2,3}(coll\\w*) = ([^<\"\\s][^\"\\r\\n]*)");

    /** Empty for a file that tune did not write. */
    public static TunedHeader of(RuleText file) {
        String text = Checksum.isIn(file) ? file.toString() : "";
        return new TunedHeader(
                PARAMETER
                        .matcher(text)
                        .results()
                        .collect(toMap(
                                match -> match.group(1),
                                match -> match.group(2),
                                (one, other) -> other,
                                LinkedHashMap::new)),
                Stream.of(Assumption.values())
                        .filter(each -> text.contains("(--assume " + each + ")"))
                        .collect(toSet()));
    }
}
