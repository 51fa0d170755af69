package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.Json;
import org.collsim.release.Release;
import org.collsim.select.Configuration;

/** Decision maps as JSON. */
public final class MapJson {
    private MapJson() {}

    public static void write(Writer out, Configuration configuration, List<DecisionMap> maps) throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            SelectionWords.writeFields(json, configuration);
            json.writeArrayFieldStart("maps");
            for (DecisionMap map : maps) {
                json.writeStartObject();
                json.writeStringField("collective", map.collective().toString());
                json.writeStringField("size", map.axis().measure().name().toLowerCase(Locale.ROOT));
                json.writeNumberField("type_size", map.axis().typeBytes());
                json.writeArrayFieldStart("rows");
                for (DecisionMap.Row row : map.rows()) {
                    row(json, configuration.release(), row);
                }
                json.writeEndArray();
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private static void row(JsonGenerator json, Release release, DecisionMap.Row row) throws IOException {
        json.writeStartObject();
        RegionJson.writeRanks(json, row.ranks());
        json.writeBooleanField("sample", row.sample());
        json.writeArrayFieldStart("spans");
        for (DecisionMap.Span span : row.spans()) {
            json.writeStartObject();
            RegionJson.write(json, "bytes", span.bytes());
            SelectionWords.writeFields(json, release, span.selection(), span.source());
            failure(json, "failure", span.failure());
            failure(json, "if_non_commutative", span.risk());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void failure(JsonGenerator json, String field, Optional<DecisionMap.Failure> failure)
            throws IOException {
        if (failure.isPresent()) {
            json.writeObjectFieldStart(field);
            Json.strings(json, "outcomes", failure.get().outcomes());
            json.writeStringField("why", failure.get().why());
            json.writeEndObject();
        }
    }
}
