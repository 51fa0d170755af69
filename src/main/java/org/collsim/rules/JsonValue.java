package org.collsim.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;

/**
 * A JSON value with its place, in the lenient dialect of Open MPI's parser. Repeated keys are all kept.
 *
 * @param key its name in the enclosing object, or empty
 * @param text a string's content
 * @param offset of its key if it has one
 * @param end the offset after it
 */
record JsonValue(Shape type, String key, String text, long integer, List<JsonValue> children, int offset, int end) {

    enum Shape {
        OBJECT,
        ARRAY,
        STRING,
        INTEGER,
        OTHER
    }

    /** The value, or else where and why the text is not JSON. */
    record Parsed(Optional<JsonValue> value, int errorOffset, String error) {}

    /** The offset of the first byte after a UTF-8 byte order mark and white space. */
    static int start(RuleText text) {
        int at = text.byteAt(0) == 0xef && text.byteAt(1) == 0xbb && text.byteAt(2) == 0xbf ? 3 : 0;
        while (" \t\r\n".indexOf(text.byteAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    static Parsed parse(RuleText text) {
        int start = start(text);
        if (text.byteAt(start) != '{' && text.byteAt(start) != '[') {
            // A lone number is JSON too, but no reader finds a rule in one.
            return new Parsed(Optional.empty(), start, "it does not begin with {");
        }
        JsonFactory dialect = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
                .build();
        // One character a byte, so that the parser's offsets are the file's.
        ByteArrayInputStream bytes = new ByteArrayInputStream(text.bytes, start, text.length() - start);
        try (JsonParser json = dialect.createParser(new InputStreamReader(bytes, ISO_8859_1))) {
            json.nextToken();
            JsonValue root = value(text, json, start, 1);
            if (json.nextToken() != null) {
                throw new JsonParseException(json, "Text after the closing bracket");
            }
            return new Parsed(Optional.of(root), 0, "");
        } catch (JsonProcessingException e) {
            long offset =
                    e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getCharOffset());
            String reason = e.getOriginalMessage().replaceFirst("(?s)\\s*[(:].*", "");
            return new Parsed(Optional.empty(), (int) Math.min(text.length(), start + offset), reason);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first member of that name; only an object has any. */
    Optional<JsonValue> member(String name) {
        for (int i = 0; type == Shape.OBJECT && i < children.size(); i++) {
            if (children.get(i).key.equals(name)) {
                return Optional.of(children.get(i));
            }
        }
        return Optional.empty();
    }

    /** The value within this one that starts there. */
    JsonValue at(int start) {
        return offset == start
                ? this
                : children.stream()
                        .filter(child -> child.end > start)
                        .findFirst()
                        .orElseThrow()
                        .at(start);
    }

    private static JsonValue value(RuleText file, JsonParser json, int start, int depth) throws IOException {
        int offset = start + (int) json.currentTokenLocation().getCharOffset();
        String key = "";
        if (json.currentToken() == JsonToken.FIELD_NAME) {
            key = json.currentName();
            json.nextToken();
        }
        JsonToken token = json.currentToken();
        if (token.isStructStart()) {
            if (depth > InputFiles.MAX_NESTING) {
                throw InputException.at(
                        file.name(),
                        file.line(offset),
                        "JSON nested deeper than the limit of " + InputFiles.MAX_NESTING);
            }
            List<JsonValue> children = new ArrayList<>();
            while (!json.nextToken().isStructEnd()) {
                children.add(value(file, json, start, depth + 1));
            }
            return new JsonValue(
                    token == JsonToken.START_OBJECT ? Shape.OBJECT : Shape.ARRAY,
                    key,
                    "",
                    0,
                    children,
                    offset,
                    end(json, start));
        }
        if (token == JsonToken.VALUE_NUMBER_INT && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return new JsonValue(Shape.INTEGER, key, "", json.getLongValue(), List.of(), offset, end(json, start));
        }
        return new JsonValue(
                token == JsonToken.VALUE_STRING ? Shape.STRING : Shape.OTHER,
                key,
                json.getText(),
                0,
                List.of(),
                offset,
                end(json, start));
    }

    private static int end(JsonParser json, int start) {
        return start + (int) json.currentLocation().getCharOffset();
    }
}
