package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.collsim.catalogue.KnownFault;
import org.collsim.release.Release;
import org.collsim.select.Prognosis;

/** A known fault of Open MPI, for a program. */
final class FaultJson {
    private FaultJson() {}

    /** Writes the field {@code known_fault}, if the call meets one. */
    static void write(JsonGenerator json, Release release, Prognosis prognosis) throws IOException {
        KnownFault fault = prognosis.trouble().flatMap(Prognosis.Trouble::fault).orElse(null);
        if (fault != null) {
            json.writeObjectFieldStart("known_fault");
            writeFields(json, release, fault);
            json.writeEndObject();
        }
    }

    static void writeFields(JsonGenerator json, Release release, KnownFault fault) throws IOException {
        json.writeStringField("name", fault.label());
        json.writeStringField(
                "mended_in", fault.mendedIn(release).map(Release::toString).orElse(null));
        json.writeStringField("upstream", fault.upstream().isEmpty() ? null : fault.upstream());
        json.writeStringField("evidence", fault.wasRun() ? "run" : "read");
    }
}
