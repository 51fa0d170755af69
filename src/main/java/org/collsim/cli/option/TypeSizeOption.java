package org.collsim.cli.option;

import java.util.OptionalLong;
import org.collsim.io.text.Sizes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The one datatype of a command that covers many calls. */
public final class TypeSizeOption {
    @Option(
            names = "--type-size",
            paramLabel = "BYTES",
            description = "The datatype's size, where it matters. Default: 4 for reductions, else 1.")
    private @Nullable String size;

    public OptionalLong typeBytes() {
        return size == null ? OptionalLong.empty() : OptionalLong.of(Sizes.parse(size));
    }
}
