package org.collsim.mca.source;

import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;

/**
 * What reading a job's settings showed beside the settings themselves.
 *
 * @param file a file's name, or words such as {@code --mca} if {@code line} is 0
 * @param parameter the one parameter that it is about, or an empty text
 */
public record Caveat(CaveatKind kind, String file, int line, String parameter, String message, String remedy) {
    /** The remedy for whatever reading a script leaves open. */
    public static final String EXACT_WAY =
            "put 'collsim check -- COMMAND' before the launch, to check it exactly as the job runs it";

    /** How much it matters. */
    public enum CaveatKind {
        /** mpirun does not launch the job. */
        REFUSED,
        /** Something that looks like a setting does not reach the job as it is written. */
        INEFFECTIVE,
        /** A setting that matters is not known. */
        UNKNOWN,
        /** Something that cannot be read may hold further settings. */
        UNSEEN
    }

    public static Caveat of(CaveatKind kind, String file, int line, String message, String remedy) {
        return new Caveat(kind, file, line, "", message, remedy);
    }

    public static Caveat of(CaveatKind kind, Setting setting, String message, String remedy) {
        String file = setting.file().isEmpty() ? setting.source().toString() : setting.file();
        return new Caveat(kind, file, setting.line(), setting.name(), message, remedy);
    }

    /** Whether any setting at all may lie behind it. */
    public boolean mayHideSettings() {
        return (kind == CaveatKind.UNKNOWN || kind == CaveatKind.UNSEEN)
                && (!parameter.startsWith("coll") || parameter.equals(TunedParameters.USE_DYNAMIC_RULES))
                && !parameter.matches("btl|pml");
    }

    public String place() {
        return line == 0 ? file : file + ":" + line;
    }

    @Override
    public String toString() {
        return place() + ": " + message + "; " + remedy;
    }
}
