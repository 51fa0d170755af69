package org.collsim.mca.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The value of a framework parameter such as {@code coll} or {@code btl}: the components to use, or after a {@code ^}
 * those to leave out. Names are case-sensitive and not trimmed.
 *
 * @param misplacedNegation whether a {@code ^} stands anywhere but at the start, which stops {@code MPI_Init}
 */
public record ComponentList(boolean excludes, List<String> names, boolean misplacedNegation) {

    public static ComponentList parse(String value) {
        String names = StringUtils.stripStart(value, "^");
        return new ComponentList(value.startsWith("^"), List.of(StringUtils.split(names, ',')), names.contains("^"));
    }

    public boolean allows(String component) {
        return names.isEmpty() || names.contains(component) != excludes;
    }

    /** Whether the list asks for the component by name. */
    public boolean requests(String component) {
        return !excludes && names.contains(component);
    }

    /** The value that allows the same components, less one. */
    public String without(String component) {
        Stream<String> others = names.stream().filter(name -> !name.equals(component));
        return excludes || names.isEmpty()
                ? "^" + Stream.concat(others, Stream.of(component)).collect(joining(","))
                : others.collect(joining(","));
    }
}
