package org.collsim.io;

/** Hears how far a long job has come. It may be called from any thread. */
@FunctionalInterface
public interface ProgressListener {
    ProgressListener SILENT = fractionDone -> {};

    void accept(double fractionDone);

    /** The listener for the next phase of the job, such as {@code fitting}, which counts from 0 again. */
    default ProgressListener phase(String name) {
        return this;
    }
}
