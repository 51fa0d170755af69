package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;
import java.util.List;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.Field;
import org.collsim.datatype.TypedMessage;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.release.Release;
import org.collsim.transport.Fragments;
import org.collsim.transport.Fragments.Fragment;

/**
 * A datatype's layout, and where transports cut a message of it.
 *
 * @param release the release whose transports are meant
 * @param message the type and count
 * @param fields the fields to show
 * @param cuts the fragments, for each transport
 * @param notes what else the reader should know
 */
public record DatatypeReport(
        Release release, TypedMessage message, List<Field> fields, List<Fragments> cuts, List<String> notes) {

    public void writeText(Writer out) throws IOException {
        Datatype type = message.type();
        out.write("size " + type.sizeBytes() + ", lb " + type.lbBytes() + ", extent " + type.extentBytes()
                + ", true_lb " + type.trueLbBytes() + ", true_extent " + type.trueExtentBytes() + "\n");
        out.write("count " + message.count() + ": " + Words.count(message.sizeBytes(), "byte") + " packed, "
                + (message.isContiguous()
                        ? "contiguous in memory"
                        : "spread over " + message.trueExtentBytes() + " in memory")
                + "\n");
        if (!fields.isEmpty()) {
            TextTable table = new TextTable("field", "type", "displacement", "packed at");
            for (Field field : fields) {
                table.add(
                        field.index(), field.primitive().label(), field.displacementBytes(), field.packedOffsetBytes());
            }
            out.write("\n" + table);
        }
        if (fields.size() < type.fieldCount()) {
            out.write("and " + Words.count(type.fieldCount() - fields.size(), "more field") + "\n");
        }
        for (Fragments fragments : cuts) {
            writeText(out, fragments);
        }
        for (String note : notes) {
            out.write("note: " + note + "\n");
        }
    }

    private void writeText(Writer out, Fragments fragments) throws IOException {
        out.write("\nFragments over " + fragments.btl() + ", " + Words.count(fragments.rails(), "rail") + ", Open MPI "
                + release + ":\n");
        TextTable table = new TextTable("packed at", "bytes", "rail", "element", "field", "starts");
        for (Fragment fragment : fragments.first()) {
            Field field = fragment.field();
            long into = fragment.bytesIntoField();
            String start = (into == 0 ? "at" : Words.count(into, "byte") + " into") + " the "
                    + field.primitive().label() + " at displacement " + field.displacementBytes();
            table.add(
                    fragment.offsetBytes(),
                    fragment.lengthBytes(),
                    fragment.rail(),
                    field.element(),
                    field.index(),
                    start);
        }
        out.write(table + (fragments.complete() ? "" : "and more fragments\n"));
    }

    public void writeJson(Writer out) throws IOException {
        Datatype type = message.type();
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeStringField("ompi", release.toString());
            json.writeStringField("type", type.toString());
            json.writeNumberField("count", message.count());
            json.writeNumberField("size", type.sizeBytes());
            json.writeNumberField("lb", type.lbBytes());
            json.writeNumberField("extent", type.extentBytes());
            json.writeNumberField("true_lb", type.trueLbBytes());
            json.writeNumberField("true_extent", type.trueExtentBytes());
            json.writeNumberField("packed_bytes", message.sizeBytes());
            json.writeBooleanField("contiguous", message.isContiguous());
            json.writeNumberField("field_count", type.fieldCount());
            json.writeArrayFieldStart("fields");
            for (Field field : fields) {
                json.writeStartObject();
                json.writeNumberField("offset", field.packedOffsetBytes());
                writeField(json, field);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("transports");
            for (Fragments fragments : cuts) {
                writeJson(json, fragments);
            }
            json.writeEndArray();
            Json.strings(json, "notes", notes);
            json.writeEndObject();
        });
    }

    private static void writeJson(JsonGenerator json, Fragments fragments) throws IOException {
        json.writeStartObject();
        json.writeStringField("btl", fragments.btl());
        json.writeNumberField("rails", fragments.rails());
        json.writeBooleanField("complete", fragments.complete());
        json.writeArrayFieldStart("fragments");
        for (Fragment fragment : fragments.first()) {
            json.writeStartObject();
            json.writeNumberField("offset", fragment.offsetBytes());
            json.writeNumberField("bytes", fragment.lengthBytes());
            json.writeNumberField("rail", fragment.rail());
            json.writeNumberField("element", fragment.field().element());
            writeField(json, fragment.field());
            json.writeNumberField("bytes_into_field", fragment.bytesIntoField());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeField(JsonGenerator json, Field field) throws IOException {
        json.writeNumberField("field", field.index());
        json.writeStringField("primitive", field.primitive().label());
        json.writeNumberField("displacement", field.displacementBytes());
    }

    /** The columns of {@link #batchRow}. */
    public static String batchHeader() {
        return "type\tcount\tsize\tlb\textent\ttrue_lb\ttrue_extent\tpack_crc32\n";
    }

    /** One line of a batch. */
    public static String batchRow(TypedMessage message) {
        Datatype type = message.type();
        return Words.printable(type.toString()) + "\t" + message.count() + "\t" + type.sizeBytes() + "\t"
                + type.lbBytes() + "\t"
                + type.extentBytes() + "\t" + type.trueLbBytes() + "\t" + type.trueExtentBytes() + "\t"
                + HexFormat.of().toHexDigits((int) message.patternCrc32()) + "\n";
    }
}
