package org.collsim.io.text;

import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.jr.ob.JSON;
import tools.jackson.jr.ob.JacksonJrExtension;
import tools.jackson.jr.ob.api.ExtensionContext;

/**
 * Writes view records as JSON, through jackson-jr, since databind would add a quarter to a command's time.
 *
 * <p>A record is an object, with its components in order. An empty {@code Optional} is left out, and a null is written.
 * A record or map whose component's name ends in {@code Fields} has its fields written in that place. An enum is its
 * {@code toString()}, and a {@code Stream} is an array that is never held whole.
 */
public final class Json {
    /** Made on first use, so that a command that prints text does not load Jackson. */
    private static final class Mappers {
        static final JSON SNAKE_CASE = mapper(Json::snakeCase);
        static final JSON CAMEL_CASE = mapper(name -> name);
    }

    private Json() {}

    /** Writes one document in the layout of every command, with names in snake case, and leaves {@code out} open. */
    public static void write(Writer out, Record view) throws IOException {
        write(Mappers.SNAKE_CASE.with(layout()), out, view);
    }

    /** The same for a file that spells some of the snake-case names in its own way. */
    public static void write(Writer out, Record view, UnaryOperator<String> respell) throws IOException {
        write(mapper(name -> respell.apply(snakeCase(name))).with(layout()), out, view);
    }

    /** The same for another project's format, with the names as they are declared. */
    public static void writeCamelCase(Writer out, Record view, boolean indented) throws IOException {
        write(indented ? Mappers.CAMEL_CASE.with(layout()) : Mappers.CAMEL_CASE, out, view);
    }

    /** A field that is left out unless the condition holds. */
    public static <T> Optional<T> when(boolean condition, T value) {
        return condition ? Optional.of(value) : Optional.empty();
    }

    /** A field that is left out if it has no items. */
    public static <T extends Collection<?>> Optional<T> unlessEmpty(T items) {
        return when(!items.isEmpty(), items);
    }

    /** An object with a field for each item, in their order. */
    public static <T> Map<Object, Object> object(Iterable<T> items, Function<T, ?> name, Function<T, ?> value) {
        Map<Object, Object> fields = new LinkedHashMap<>();
        items.forEach(item -> fields.put(name.apply(item), value.apply(item)));
        return fields;
    }

    private static void write(JSON mapper, Writer out, Record view) throws IOException {
        try {
            mapper.write(view, out);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
        out.write('\n');
    }

    private static DefaultPrettyPrinter layout() {
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        return new DefaultPrettyPrinter(separators).withObjectIndenter(new DefaultIndenter("  ", "\n"));
    }

    private static JSON mapper(UnaryOperator<String> naming) {
        return JSON.builder(JsonFactory.builder()
                        .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                        .disable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
                        .build())
                .enable(JSON.Feature.WRITE_NULL_PROPERTIES)
                .register(new JacksonJrExtension() {
                    @Override
                    protected void register(ExtensionContext context) {
                        context.insertProvider(new ViewWriters(naming));
                    }
                })
                .build();
    }

    private static String snakeCase(String name) {
        return name.replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }
}
