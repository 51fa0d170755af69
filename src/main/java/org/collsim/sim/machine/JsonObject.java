package org.collsim.sim.machine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.io.text.Words;

/** An object of a machine file, whose getters name the field and its line when it is missing or of the wrong kind. */
final class JsonObject {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(InputFiles.MAX_NESTING)
                    .build())
            .build();

    private record JsonField(Object value, int line) {}

    private final String file;
    private final String title;
    private final int line;
    private final Map<String, JsonField> fields = new LinkedHashMap<>();

    private JsonObject(String file, String title, JsonParser json) throws IOException {
        this.file = file;
        this.title = title;
        this.line = json.currentTokenLocation().getLineNr();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            int nameLine = json.currentTokenLocation().getLineNr();
            json.nextToken();
            fields.put(name, new JsonField(readValue('"' + Words.printable(name) + '"', json), nameLine));
        }
    }

    static JsonObject parse(String file, String text) {
        try (JsonParser json = FACTORY.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw InputException.at(file, 1, "a machine file is one JSON object");
            }
            JsonObject root = new JsonObject(file, "the machine", json);
            if (json.nextToken() != null) {
                throw InputException.at(file, json.currentLocation().getLineNr(), "text follows the machine's end");
            }
            return root;
        } catch (JsonProcessingException e) {
            String reason = String.valueOf(e.getOriginalMessage())
                    .replaceFirst("(?s)( \\((start marker|for )|: enable `).*", "");
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw InputException.at(file, line, "not valid JSON: " + Words.printable(reason));
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    private Object readValue(String owner, JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> new JsonObject(file, owner, json);
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readValue("this entry of " + owner, json));
                }
                yield items;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
            case VALUE_STRING -> json.getText();
            default -> json.currentToken();
        };
    }

    /** Refuses any other field. Called first, so that a misspelt field is reported as that and not as missing. */
    void allowOnly(String... names) {
        List<String> known = List.of(names);
        for (String name : fields.keySet()) {
            if (!known.contains(name)) {
                String hint = Words.suggestion(name, known);
                throw error(
                        name,
                        "is not a field of " + title
                                + (hint.isEmpty() ? "; it has " + Words.list(known, "and") : hint));
            }
        }
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    String text(String name) {
        return value(name, String.class, "text in quotes");
    }

    double number(String name) {
        return value(name, Number.class, "a number").doubleValue();
    }

    double numberOrZero(String name) {
        return has(name) ? number(name) : 0;
    }

    long whole(String name) {
        Number number = value(name, Number.class, "a whole number");
        if (number.doubleValue() != (double) number.longValue()) {
            throw error(name, "must be a whole number below 2^63, but is " + number);
        }
        return number.longValue();
    }

    long wholeOrZero(String name) {
        return has(name) ? whole(name) : 0;
    }

    int integer(String name) {
        long number = whole(name);
        if (number != (int) number) {
            throw error(name, "must be from 0 to 2^31-1, but is " + number);
        }
        return (int) number;
    }

    JsonObject object(String name) {
        return value(name, JsonObject.class, "an object");
    }

    List<JsonObject> objects(String name) {
        List<JsonObject> objects = new ArrayList<>();
        for (Object item : value(name, List.class, "a list of objects")) {
            if (!(item instanceof JsonObject object)) {
                throw error(name, "must be a list of objects");
            }
            objects.add(object);
        }
        return objects;
    }

    /** Builds a record from this object's fields, and gives the record's own complaints their line. */
    <T> T build(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (Fields.RangeException e) {
            throw InputException.at(file, lineOf(e.field), String.valueOf(e.getMessage()));
        }
    }

    InputException error(String name, String complaint) {
        return InputException.at(file, lineOf(name), '"' + Words.printable(name) + "\" " + complaint);
    }

    private int lineOf(String name) {
        JsonField field = fields.get(name);
        return field == null ? line : field.line;
    }

    private <T> T value(String name, Class<T> type, String kind) {
        JsonField field = fields.get(name);
        if (field == null) {
            throw error(name, "is missing from " + title);
        }
        if (!type.isInstance(field.value)) {
            throw error(name, "must be " + kind);
        }
        return type.cast(field.value);
    }
}
