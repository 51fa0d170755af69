package org.collsim.report.layer;

import java.util.List;
import java.util.stream.Stream;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypedMessage;
import org.collsim.datatype.TypedMessage.Field;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.transport.fragment.Fragments;
import org.collsim.transport.fragment.Fragments.Fragment;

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
        Release release, TypedMessage message, List<Field> fields, List<Fragments> cuts, List<String> notes)
        implements Report {

    @Override
    public String verdict() {
        return "The message has " + Words.count(message.sizeBytes(), "byte") + ", and is "
                + (message.isContiguous() ? "" : "not ") + "contiguous in memory.";
    }

    @Override
    public void details(TextPage out) {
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
        cuts.forEach(fragments -> writeFragments(out, fragments));
        notes.forEach(out::note);
    }

    private void writeFragments(TextPage out, Fragments fragments) {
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

    @Override
    public Record view() {
        record PackedField(long offset, Record placeFields) {}
        record CutView(String btl, int rails, boolean complete, Stream<Record> fragments) {}
        record MessageView(
                String ompi,
                String type,
                long count,
                long size,
                long lb,
                long extent,
                long trueLb,
                long trueExtent,
                long packedBytes,
                boolean contiguous,
                long fieldCount,
                Stream<?> fields,
                Stream<?> transports,
                List<String> notes) {}
        Datatype type = message.type();

        Stream<?> packed = fields.stream().map(field -> new PackedField(field.packedOffsetBytes(), view(field)));
        Stream<?> transports = cuts.stream()
                .map(cut -> new CutView(
                        cut.btl(),
                        cut.rails(),
                        cut.complete(),
                        cut.first().stream().map(DatatypeReport::view)));
        return new MessageView(
                release.toString(),
                type.toString(),
                message.count(),
                type.sizeBytes(),
                type.lbBytes(),
                type.extentBytes(),
                type.trueLbBytes(),
                type.trueExtentBytes(),
                message.sizeBytes(),
                message.isContiguous(),
                type.fieldCount(),
                packed,
                transports,
                notes);
    }

    private static Record view(Fragment piece) {
        record FragmentView(long offset, long bytes, int rail, long element, Record placeFields, long bytesIntoField) {}
        Field at = piece.field();
        return new FragmentView(
                piece.offsetBytes(), piece.lengthBytes(), piece.rail(), at.element(), view(at), piece.bytesIntoField());
    }

    private static Record view(Field field) {
        record FieldView(long field, String primitive, long displacement) {}
        return new FieldView(field.index(), field.primitive().label(), field.displacementBytes());
    }
}
