package org.collsim.transport;

import java.util.List;
import java.util.Optional;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.syntax.ComponentList;
import org.collsim.release.Release;
import org.collsim.transport.Transports.InitFailure;
import org.collsim.transport.Transports.InitFailure.InitCause;

/**
 * The components that a framework's parameter asks for, and the ways in which asking fails.
 *
 * @param framework {@code btl} or {@code pml}
 * @param value the parameter as given
 * @param list what it says
 */
record Request(String framework, String value, ComponentList list) {
    static Request of(String framework, Parameters parameters) {
        String value = parameters.text(framework);
        return new Request(framework, value, ComponentList.parse(value));
    }

    /** The components that must exist. */
    List<String> included() {
        return list.excludes() || list.misplacedNegation() ? List.of() : list.names();
    }

    Optional<InitFailure> badNegation() {
        if (!list.misplacedNegation()) {
            return Optional.empty();
        }
        return Optional.of(new InitFailure(
                InitCause.BAD_NEGATION,
                framework,
                this + " has a ^ that is not at its start",
                "either list the components to use, or put one ^ in front of all those to exclude"));
    }

    InitFailure notFound(String name, Release release, List<String> known) {
        boolean inSource = known.contains(name);
        String remedy = name.equals(name.strip())
                ? "take it out of the list" + (inSource ? "" : Words.suggestion(name, known))
                : "take the spaces out of the list";
        String lacking = inSource ? "this build" : "Open MPI " + release;
        return new InitFailure(
                InitCause.NOT_FOUND,
                framework,
                this + " includes '" + name + "', which " + lacking + " does not have",
                remedy);
    }

    @Override
    public String toString() {
        return framework + "=" + value;
    }
}
