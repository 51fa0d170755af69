package org.collsim.datatype;

import java.util.Optional;
import org.collsim.io.text.Words;

/** A predefined type on x86-64 Linux, where alignment equals size. */
public enum Primitive {
    BYTE(1),
    CHAR(1),
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    FLOAT(4),
    INT64(8),
    UINT64(8),
    DOUBLE(8),
    LONG_DOUBLE(16);

    private final int sizeBytes;

    Primitive(int sizeBytes) {
        this.sizeBytes = sizeBytes;
    }

    public int sizeBytes() {
        return sizeBytes;
    }

    /** The name in a type expression. */
    public String label() {
        return Words.lowerCase(this);
    }

    /** Takes a lower-case label or C name, such as {@code int32}, {@code int32_t} or {@code int}. */
    static Optional<Primitive> named(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "byte" -> BYTE;
                    case "char" -> CHAR;
                    case "int8", "int8_t", "signed_char" -> INT8;
                    case "uint8", "uint8_t", "unsigned_char" -> UINT8;
                    case "int16", "int16_t", "short" -> INT16;
                    case "uint16", "uint16_t", "unsigned_short" -> UINT16;
                    case "int32", "int32_t", "int" -> INT32;
                    case "uint32", "uint32_t", "unsigned" -> UINT32;
                    case "float" -> FLOAT;
                    case "int64", "int64_t", "long", "long_long" -> INT64;
                    case "uint64", "uint64_t", "unsigned_long", "unsigned_long_long" -> UINT64;
                    case "double" -> DOUBLE;
                    case "long_double" -> LONG_DOUBLE;
                    default -> null;
                });
    }
}
