package org.collsim.proof;

import java.util.Arrays;
import java.util.Optional;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.outline.Outline;
import org.collsim.select.Configuration;

/** The two rule files, which are proved separately. */
enum TestedFile {
    TUNED,
    HAN;

    String parameter() {
        return this == TUNED ? TunedParameters.RULES_FILENAME : HanParameters.RULES_FILENAME;
    }

    /** Ends the name of a run without this file. */
    String controlSuffix() {
        return "-no-" + this;
    }

    Configuration removedFrom(Configuration all) {
        return new Configuration(
                all.parameters(),
                this == TUNED ? Optional.empty() : all.rules(),
                this == HAN ? Optional.empty() : all.hanRules(),
                all.layout());
    }

    boolean hasRules(Configuration all, Collective collective) {
        return this == TUNED
                ? all.rules().flatMap(file -> file.section(collective)).isPresent()
                : all.hanRules().stream()
                        .anyMatch(file -> Arrays.stream(HanLevel.values())
                                .anyMatch(
                                        level -> !file.blocks(collective, level).isEmpty()));
    }

    @Override
    public String toString() {
        return Words.lowerCase(this);
    }

    /** Whether Open MPI loads the file but skips a section: it lies past the file's count, or a later one replaces it. */
    boolean skips(Configuration given, Configuration meant, Collective collective) {
        if (this == HAN) {
            return given.hanRules().filter(HanFile::loads).isPresent()
                    && hasRules(meant, collective)
                    && !hasRules(given, collective);
        }
        int id = CollectiveIds.of(given.release(), collective);
        return given
                        .rules()
                        .filter(RuleFile::loads)
                        .flatMap(file -> Outline.of(file).meant())
                        .stream()
                        .flatMap(file -> file.sections().stream())
                        .filter(section -> section.id() == id)
                        .count()
                > (hasRules(given, collective) ? 1 : 0);
    }
}
