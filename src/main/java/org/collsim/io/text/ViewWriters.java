package org.collsim.io.text;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.jr.ob.api.ReaderWriterProvider;
import tools.jackson.jr.ob.api.ValueWriter;
import tools.jackson.jr.ob.impl.JSONWriter;

/** Teaches jackson-jr the conventions of {@link Json}. */
final class ViewWriters extends ReaderWriterProvider {
    private record Member(Field field, String name, boolean inline) {}

    private final ClassValue<List<Member>> members;

    ViewWriters(UnaryOperator<String> naming) {
        members = new ClassValue<>() {
            @Override
            protected List<Member> computeValue(Class<?> type) {
                return Stream.of(type.getRecordComponents())
                        .map(each -> {
                            Field field = Failable.apply(type::getDeclaredField, each.getName());
                            field.setAccessible(true);
                            return new Member(
                                    field,
                                    naming.apply(each.getName()),
                                    each.getName().endsWith("Fields"));
                        })
                        .toList();
            }
        };
    }

    @Override
    public @Nullable ValueWriter findValueWriter(JSONWriter context, Class<?> type) {
        return !type.isRecord() && !Stream.class.isAssignableFrom(type)
                ? null
                : new ValueWriter() {
                    @Override
                    public void writeValue(JSONWriter writer, JsonGenerator json, Object value) {
                        if (value instanceof Stream<?> items) {
                            json.writeStartArray();
                            items.forEachOrdered(writer::writeValue);
                            json.writeEndArray();
                        } else {
                            json.writeStartObject();
                            writeFields(writer, json, value);
                            json.writeEndObject();
                        }
                    }

                    @Override
                    public Class<?> valueType() {
                        return type;
                    }
                };
    }

    private void writeFields(JSONWriter writer, JsonGenerator json, Object view) {
        if (view instanceof Map<?, ?> fields) {
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                json.writeName(field.getKey().toString());
                writer.writeValue(field.getValue());
            }
            return;
        }
        for (Member member : members.get(view.getClass())) {
            Object value = Failable.apply(member.field::get, view);
            if (value instanceof Optional<?> optional) {
                if (optional.isEmpty()) {
                    continue;
                }
                value = optional.get();
            }
            if (member.inline) {
                writeFields(writer, json, value);
            } else {
                json.writeName(member.name);
                writer.writeValue(value);
            }
        }
    }
}
