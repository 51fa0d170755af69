package org.collsim.transport.provider;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.transport.provider.Answer.Judgement;

/**
 * The saved output of {@code fi_info -v}, run without hints.
 *
 * @param entries its records in order
 */
public record Listing(List<Entry> entries) {
    public Listing {
        entries = List.copyOf(entries);
    }

    /** Reads a file; throws {@link InputException} with the line if it is malformed. */
    public static Listing read(Path file) {
        return parse(file.toString(), InputFiles.text(file));
    }

    /** Reads text; {@code name} stands in error messages. */
    public static Listing parse(String name, String text) {
        return new Listing(new ListingReader(name, text).read());
    }

    /** Judges every entry. */
    public Answer query(Hints hints) {
        return new Answer(
                hints,
                entries.stream()
                        .map(entry -> new Judgement(entry, hints.rejections(entry)))
                        .toList());
    }

    /**
     * One {@code fi_info} record of a listing. Flags keep libfabric's names, such as {@code FI_TAGGED}.
     *
     * @param line where the record starts in the listing
     * @param provider a core provider, or one with a utility provider on top, as in {@code tcp;ofi_rxm}
     * @param endpointType such as {@code FI_EP_RDM}
     * @param domain the interface or device; empty if the listing does not say
     * @param caps what it offers
     * @param mode what it demands of the caller
     * @param mrMode what it demands of memory registration
     * @param ordersSends whether it keeps sends in order ({@code FI_ORDER_SAS}); true if the listing does not say
     * @param cqDataBytes the completion data that a message can carry, if the listing says
     * @param needsSharedContext whether its endpoints must share a transmit or receive context
     */
    public record Entry(
            int line,
            String provider,
            String endpointType,
            String domain,
            Set<String> caps,
            Set<String> mode,
            Set<String> mrMode,
            boolean ordersSends,
            OptionalLong cqDataBytes,
            boolean needsSharedContext) {

        /** The provider and endpoint type, as in {@code tcp;ofi_rxm/FI_EP_RDM}. */
        public String pair() {
            return provider + "/" + endpointType;
        }
    }
}
