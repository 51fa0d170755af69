package org.collsim.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.MessageTrait;
import org.collsim.release.trait.NbcTrait;

/** The {@code coll_libnbc_*} and {@code coll_basic_*} parameters: their names, and the values that hold. */
public record NbcBasicParameters(Parameters parameters) {
    public static final String CROSSOVER = "coll_basic_crossover";
    public static final String SKIP_DT_DECISION = "coll_libnbc_ibcast_skip_dt_decision";
    public static final String KNOMIAL_RADIX = "coll_libnbc_ibcast_knomial_radix";

    /** Every such name that a release has. */
    public static List<String> names(Release release) {
        List<String> names = new ArrayList<>(List.of("coll_basic_priority", CROSSOVER));
        if (!release.has(MessageTrait.OLDER_THAN_MODELLED_MESSAGES)) {
            names.addAll(List.of("coll_libnbc_priority", SKIP_DT_DECISION));
        }
        if (release.has(NbcTrait.HAS_ALGORITHM_PARAMETERS)) {
            names.add(KNOMIAL_RADIX);
        }
        for (Collective collective : Collective.values()) {
            if (!enumerators(release, collective).isEmpty()) {
                names.add(algorithmName(collective));
            }
        }
        return names;
    }

    /** The parameter that forces the algorithm of a collective's non-blocking form. */
    public static String algorithmName(Collective collective) {
        return "coll_libnbc_i" + collective + "_algorithm";
    }

    /** The values of that parameter, by id; empty if the release does not have it. */
    public static List<String> enumerators(Release release, Collective collective) {
        List<String> names = new ArrayList<>(List.of("ignore"));
        NbcAlgorithm.of(collective).forEach(algorithm -> names.add(algorithm.label()));
        return names.size() > 1 && release.has(NbcTrait.HAS_ALGORITHM_PARAMETERS) ? names : List.of();
    }

    /** Empty if no algorithm is forced, or the value was rejected. */
    public Optional<NbcAlgorithm> forced(Collective collective) {
        Release release = parameters.release();
        long id = ValueSyntax.enumerator(
                        release, parameters.text(algorithmName(collective)), enumerators(release, collective))
                .orElse(0);
        return id <= 0
                ? Optional.empty()
                : Optional.of(NbcAlgorithm.of(collective).get((int) id - 1));
    }

    /** Whether ibcast ignores the message's size, as it does by default. */
    public boolean skipsDatatypeDecision() {
        return parameters.flag(SKIP_DT_DECISION, true);
    }

    public int knomialRadix() {
        return parameters.integer(KNOMIAL_RADIX, 4);
    }

    /** The most ranks on which basic's barrier, bcast and reduce are linear. */
    public int crossover() {
        return parameters.integer(CROSSOVER, 4);
    }
}
