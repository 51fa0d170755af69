package org.collsim.report.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** What must be said with an outcome that no run of the real library backs. */
public final class Caveats {
    private Caveats() {}

    /** @param persistent whether the call stands for its {@code _init} form */
    public static Optional<String> of(Release release, Call call, boolean persistent) {
        List<String> words = new ArrayList<>();
        if (call.buffers() == BufferKind.GPU) {
            words.add("from the source code, not tested on a GPU");
        }
        if (persistent) {
            words.add("from the source code, " + call.collective() + "_init runs the schedule of " + call.name());
        }
        if (release.isPrerelease()) {
            words.add(release + " is a prerelease, and may differ from the release");
        }
        return words.stream().reduce((first, second) -> first + "; " + second);
    }

    /** The same in brackets, to follow an outcome; or empty. */
    static String suffix(Release release, Call call, boolean persistent) {
        return of(release, call, persistent).map(words -> " (" + words + ")").orElse("");
    }
}
