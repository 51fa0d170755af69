package org.collsim.cli.option;

import org.collsim.mpi.BufferKind;
import picocli.CommandLine.Option;

/** The memory that the calls' buffers are in. */
public final class BuffersOption {
    @Option(names = "--buffers", paramLabel = "KIND", description = "Where the buffers are: host (default) or gpu.")
    private String word = "host";

    public BufferKind kind() {
        return BufferKind.parse(word);
    }
}
