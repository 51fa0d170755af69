package org.collsim.mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** A promise that the user's programs never make a kind of call, which is legal but rare. */
public enum Assumption {
    COMMUTATIVE("every reduction uses a commutative operation, as all predefined ones are"),
    VALID_TYPES("no C null pointer stands for a datatype that MPI ignores, as with MPI_IN_PLACE"),
    SAME_ARGUMENTS("all ranks pass the same count and datatype, also where MPI ignores them, as with MPI_IN_PLACE"),
    CONTIGUOUS_TYPES("every datatype is predefined, or contiguous with a lower bound of 0");

    private final String meaning;

    Assumption(String meaning) {
        this.meaning = meaning;
    }

    /** Reads a comma-separated list, or {@code all}. */
    public static Set<Assumption> parse(String list) {
        Set<Assumption> assumed = EnumSet.noneOf(Assumption.class);
        for (String word : list.toLowerCase(Locale.ROOT).replace('_', '-').split(",", -1)) {
            List<Assumption> named = new ArrayList<>(Arrays.asList(values()));
            named.removeIf(each -> !word.strip().equals("all") && !word.strip().equals(each.toString()));
            if (named.isEmpty()) {
                throw new InputException("'" + word + "' cannot be assumed; choose from "
                        + Words.list(Arrays.asList(values()), "and") + ", or say all");
            }
            assumed.addAll(named);
        }
        return assumed;
    }

    /** Whether these promises include this one. Ranks that all pass the same datatype pass a valid one. */
    public boolean followsFrom(Set<Assumption> assumed) {
        return assumed.contains(this) || (this == VALID_TYPES && assumed.contains(SAME_ARGUMENTS));
    }

    public String meaning() {
        return meaning;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
