package org.collsim.mca;

import java.util.List;
import org.apache.commons.lang3.Strings;

/**
 * One assignment of an MCA parameter, with its value as written.
 *
 * @param file the file or dump that holds it; empty if it came from elsewhere
 * @param line its line in that file, or 0
 */
public record Setting(String name, String value, Source source, String file, int line) {
    /** Marks a part of a name or value that only running a script would show; what the script says there follows it. */
    public static final String UNKNOWN = "\uffff";

    private static final String SET_BY_LAUNCHER =
            "(ess|pmix|orte|prte|plm|ras|rmaps|hwloc|routed|oob|shmem|mca_base|mca_component|mca_param|mpi_show_mca_params)(_.*)?"
                    + "|mpi_(oversubscribe|yield_when_idle)";

    /** Where a value comes from, in rising precedence. */
    public enum Source {
        DEFAULT("the build's default"),
        IMPLIED("implied by the rule file"),
        SYSTEM_FILE("the system's parameter file"),
        USER_FILE("a parameter file"),
        TUNE_FILE("a tune file"),
        DUMP("a dump"),
        ENVIRONMENT("the environment"),
        COMMAND_LINE("--mca"),
        OVERRIDE_FILE("the override file");

        private final String words;

        Source(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }

    public static Setting of(String name, String value, Source source) {
        return new Setting(name, value, source, "", 0);
    }

    public Setting withValue(String other) {
        return new Setting(name, other, source, file, line);
    }

    public Setting from(Source other) {
        return new Setting(name, value, other, file, line);
    }

    /** Without the project prefix, such as {@code ompi_}, with which Open MPI also accepts a name. */
    Setting withShortName() {
        boolean full = Strings.CS.startsWithAny(name, "ompi_coll", "ompi_pml", "opal_btl");
        return full ? new Setting(name.substring("ompi_".length()), value, source, file, line) : this;
    }

    /** Whether somebody chose this value. */
    public boolean isExplicit() {
        return source != Source.DEFAULT && source != Source.IMPLIED;
    }

    /** Whether a person chose it, so that another job can be given it; a dump also shows what the launcher sets. */
    public boolean isChosen() {
        return isExplicit() && !(source == Source.DUMP && name.matches(SET_BY_LAUNCHER));
    }

    /** Records the components of a framework that a build has. No parameter has a name with a space. */
    public static Setting ofBuilt(String framework, List<String> components) {
        return of(builtName(framework), String.join(",", components), Source.DEFAULT);
    }

    static String builtName(String framework) {
        return framework + " components";
    }

    /** The file and line, or else the kind of source. */
    public String place() {
        return file.isEmpty() ? source.toString() : file + ":" + line;
    }

    @Override
    public String toString() {
        return name + " = " + value + " (" + place() + ")";
    }
}
