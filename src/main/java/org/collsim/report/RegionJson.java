package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.collsim.io.Json;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;
import org.collsim.select.RegionWords;

/** Regions and intervals as JSON. */
final class RegionJson {
    private static final List<Measure> SIZES = List.of(
            Measure.BLOCK_BYTES,
            Measure.TOTAL_BYTES,
            Measure.COUNT,
            Measure.TYPE_BYTES,
            Measure.TYPE_BYTES_TIMES_RANKS);

    private RegionJson() {}

    /** Writes a region's ranks, its other bounds if it has any, and its smallest call into an open object. */
    static void writeFields(JsonGenerator json, Region region) throws IOException {
        Region all = Region.all(region.collective());
        json.writeStringField("collective", region.collective().toString());
        json.writeStringField("region", region.toString());
        writeRanks(json, region.ranks());
        for (Measure measure : SIZES) {
            if (!region.interval(measure).equals(all.interval(measure))) {
                write(json, measure.name().toLowerCase(Locale.ROOT), region.interval(measure));
            }
        }
        Interval operations = region.interval(Measure.COMMUTATIVE);
        if (!operations.equals(all.interval(Measure.COMMUTATIVE))) {
            json.writeBooleanField("commutative", operations.contains(1));
        }
        if (!region.conditions().isEmpty()) {
            List<String> conditions = new ArrayList<>();
            for (Condition condition : region.conditions()) {
                conditions.add(RegionWords.condition(condition));
            }
            Json.strings(json, "conditions", conditions);
        }
        json.writeObjectFieldStart("example");
        CallWords.writeFields(json, region.smallestCall().orElseThrow());
        json.writeEndObject();
    }

    static void writeRanks(JsonGenerator json, Interval ranks) throws IOException {
        write(json, "ranks", ranks.max() >= Integer.MAX_VALUE ? Interval.from(ranks.min()) : ranks);
    }

    /** Both ends are included, and {@code max} is null if there is no end. */
    static void write(JsonGenerator json, String field, Interval interval) throws IOException {
        json.writeObjectFieldStart(field);
        json.writeNumberField("min", interval.min());
        if (interval.max() == Long.MAX_VALUE) {
            json.writeNullField("max");
        } else {
            json.writeNumberField("max", interval.max());
        }
        json.writeEndObject();
    }
}
