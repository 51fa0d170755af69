package org.collsim.io.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.io.InputException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * A JSON value with its place in the text. Repeated keys are all kept.
 *
 * @param key its name in the enclosing object, or empty
 * @param text a string's content, or a number as it is written
 * @param line of its key if it has one, from 1
 * @param offset of its key if it has one, in characters
 * @param end the offset after it
 */
public record JsonValue(Shape type, String key, String text, List<JsonValue> children, int line, int offset, int end) {
    /** An {@code INTEGER} fits in 64 bits; any other number is a {@code REAL}. */
    public enum Shape {
        OBJECT,
        ARRAY,
        STRING,
        INTEGER,
        REAL,
        OTHER
    }

    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
            .build();

    /** Reads a whole text in the lenient dialect of Open MPI's parser. It may start with the bytes of UTF-8's byte order mark. */
    public static JsonValue parse(String file, String text) {
        try (JsonParser json =
                LENIENT.createParser(ObjectReadContext.empty(), text.replaceFirst("^\u00ef\u00bb\u00bf", "   "))) {
            json.nextToken();
            JsonValue root = read(file, json);
            if (json.nextToken() != null) {
                throw new StreamReadException(json, "Text after the closing bracket");
            }
            return root;
        }
    }

    /** Reads the value or member that starts at the parser's current token. */
    public static JsonValue read(String file, JsonParser json) {
        TokenStreamLocation place = json.currentTokenLocation();
        String key = "";
        if (json.currentToken() == JsonToken.PROPERTY_NAME) {
            key = json.currentName();
            json.nextToken();
        }
        JsonToken token = json.currentToken();
        Shape type = switch (token) {
            case START_OBJECT -> Shape.OBJECT;
            case START_ARRAY -> Shape.ARRAY;
            case VALUE_STRING -> Shape.STRING;
            case VALUE_NUMBER_INT ->
                json.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? Shape.REAL : Shape.INTEGER;
            case VALUE_NUMBER_FLOAT -> Shape.REAL;
            default -> Shape.OTHER;
        };
        if (json.streamReadContext().getNestingDepth() > InputFiles.MAX_NESTING) {
            throw InputException.at(
                    file, place.getLineNr(), "JSON nested deeper than the limit of " + InputFiles.MAX_NESTING);
        }
        String text = token.isStructStart() ? "" : json.getString();
        List<JsonValue> children = new ArrayList<>();
        while (token.isStructStart() && !json.nextToken().isStructEnd()) {
            children.add(read(file, json));
        }
        return new JsonValue(
                type, key, text, List.copyOf(children), place.getLineNr(), (int) place.getCharOffset(), (int)
                        json.currentLocation().getCharOffset());
    }

    public long integer() {
        return Long.parseLong(text);
    }

    /** The first member of that name; only an object has any. */
    public Optional<JsonValue> member(String name) {
        for (int i = 0; type == Shape.OBJECT && i < children.size(); i++) {
            if (children.get(i).key.equals(name)) {
                return Optional.of(children.get(i));
            }
        }
        return Optional.empty();
    }

    /** The value within this one that starts there. */
    public JsonValue at(int start) {
        return offset == start
                ? this
                : children.stream()
                        .filter(child -> child.end > start)
                        .findFirst()
                        .orElseThrow()
                        .at(start);
    }
}
