package org.collsim.sim.machine;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.collsim.io.InputException;
import org.collsim.io.files.JsonValue;
import org.collsim.io.files.JsonValue.Shape;
import org.collsim.io.text.Words;
import org.collsim.sim.machine.Fields.RangeException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** An object of a machine file, whose getters name the field and its line when it is missing or of the wrong kind. */
record JsonObject(String file, String title, JsonValue tree) {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    static JsonObject parse(String file, String text) {
        try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw InputException.at(file, 1, "a machine file is one JSON object");
            }
            JsonObject root = new JsonObject(file, "the machine", JsonValue.read(file, json));
            if (json.nextToken() != null) {
                throw InputException.at(file, json.currentLocation().getLineNr(), "text follows the machine's end");
            }
            return root;
        } catch (JacksonException e) {
            String reason = String.valueOf(e.getOriginalMessage())
                    .replaceFirst("(?s)( \\((start marker|for )|: enable `).*", "");
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw InputException.at(file, line, "not valid JSON: " + Words.printable(reason));
        }
    }

    /** Refuses any other field. Called first, so that a misspelt field is reported as that and not as missing. */
    void allowOnly(String... names) {
        List<String> known = List.of(names);
        for (JsonValue field : tree.children()) {
            String name = field.key();
            if (!known.contains(name)) {
                String hint = Words.closest(name, known)
                        .map(best -> "did you mean " + best + "?")
                        .orElse("it has " + Words.list(known, "and"));
                throw error(name, "is not a field of " + title + "; " + hint);
            }
        }
    }

    boolean has(String name) {
        return tree.member(name).isPresent();
    }

    String text(String name) {
        return value(name, "text in quotes", Shape.STRING).text();
    }

    double number(String name) {
        return Double.parseDouble(
                value(name, "a number", Shape.INTEGER, Shape.REAL).text());
    }

    double numberOrZero(String name) {
        return has(name) ? number(name) : 0;
    }

    long whole(String name) {
        JsonValue value = value(name, "a whole number", Shape.INTEGER, Shape.REAL);
        double number = number(name);
        if (number != (double) (long) number) {
            throw error(name, "must be a whole number below 2^63, but is " + value.text());
        }
        return value.type() == Shape.INTEGER ? value.integer() : (long) number;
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
        return new JsonObject(file, '"' + name + '"', value(name, "an object", Shape.OBJECT));
    }

    <T> List<T> objects(String name, Function<JsonObject, T> reader) {
        List<JsonValue> items = value(name, "a list of objects", Shape.ARRAY).children();
        if (items.stream().anyMatch(item -> item.type() != Shape.OBJECT)) {
            throw error(name, "must be a list of objects");
        }
        return items.stream()
                .map(item -> reader.apply(new JsonObject(file, "this entry of \"" + name + '"', item)))
                .toList();
    }

    /** Builds a record from this object's fields, and gives the record's own complaints their line. */
    <T> T build(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (RangeException e) {
            throw InputException.at(file, lineOf(e.field), String.valueOf(e.getMessage()));
        }
    }

    InputException error(String name, String complaint) {
        return InputException.at(file, lineOf(name), '"' + Words.printable(name) + "\" " + complaint);
    }

    private int lineOf(String name) {
        return tree.member(name).orElse(tree).line();
    }

    private JsonValue value(String name, String kind, Shape... shapes) {
        JsonValue field = tree.member(name).orElseThrow(() -> error(name, "is missing from " + title));
        if (!List.of(shapes).contains(field.type())) {
            throw error(name, "must be " + kind);
        }
        return field;
    }
}
