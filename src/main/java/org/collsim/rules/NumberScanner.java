package org.collsim.rules;

/**
 * Picks the numbers out of a classic file as Open MPI's loop around {@code fscanf} does with glibc: where no number
 * starts, one byte is thrown away, and the rest of the line too if that byte is {@code #}.
 */
final class NumberScanner {
    /** Eighteen decimal digits cannot overflow. */
    private static final int SAFE_DIGITS = 18;

    private final byte[] bytes;
    private final boolean decimalOnly;
    private int position;
    private int start;
    private long value;

    NumberScanner(byte[] bytes, boolean decimalOnly) {
        this.bytes = bytes;
        this.decimalOnly = decimalOnly;
    }

    /** Moves to the next number; false at the end of the file. */
    boolean next() {
        byte[] text = bytes;
        int at = position;
        while (at < text.length) {
            int c = text[at];
            if (isDigit(c)) {
                start = at;
                scanDigits(at);
                return true;
            }
            if (c == '-' || c == '+') {
                if (isDigit(peek(at + 1))) {
                    start = at;
                    scanDigits(at + 1);
                    value = c == '+' ? value : value == Long.MAX_VALUE ? Long.MIN_VALUE : -value;
                    return true;
                }
                c = peek(++at); // the sign is consumed, so the byte after it is the one thrown away
            }
            if (c == '#') {
                while (at < text.length && text[at] != '\n') {
                    at++;
                }
            }
            at++;
        }
        position = text.length;
        start = text.length;
        return false;
    }

    void seek(int offset) {
        position = offset;
    }

    long value() {
        return value;
    }

    /** The offset of the current number. */
    int start() {
        return start;
    }

    /** The offset just after it. */
    int end() {
        return position;
    }

    /** Whether a digit follows on this line, after spaces and tabs only. */
    boolean digitFollows() {
        while (peek(position) == ' ' || peek(position) == '\t') {
            position++;
        }
        return isDigit(peek(position));
    }

    /** Consumes as much of {@code rule-file-version-N} as stands at byte 0, and returns N, or 1. */
    int versionHeader() {
        String header = ClassicReader.VERSION_HEADER;
        while (position < header.length() && peek(position) == header.charAt(position)) {
            position++;
        }
        if (position < header.length()) {
            return 1;
        }
        while (peek(position) == ' ' || (peek(position) >= '\t' && peek(position) <= '\r')) {
            position++;
        }
        int sign = peek(position);
        position += sign == '-' || sign == '+' ? 1 : 0;
        if (!isDigit(peek(position))) {
            return 1;
        }
        scanSaturating(position, 10);
        return (int) (sign == '-' ? -value : value);
    }

    private void scanDigits(int from) {
        byte[] text = bytes;
        int at = from + 1;
        long number = (long) text[from] - '0';
        if (number == 0 && !decimalOnly && peek(at) > ' ') {
            boolean hex = (text[at] | 0x20) == 'x';
            scanSaturating(hex ? at + 1 : at, hex ? 16 : 8);
            return;
        }
        for (int digit; at < text.length && (digit = text[at] - '0') >= 0 && digit <= 9; at++) {
            number = number * 10 + digit;
        }
        position = at;
        value = number;
        if (at - from > SAFE_DIGITS) {
            scanSaturating(from, 10);
        }
    }

    private void scanSaturating(int from, int radix) {
        value = 0;
        position = from;
        for (int digit; (digit = Character.digit(peek(position), radix)) >= 0; position++) {
            value = value > (Long.MAX_VALUE - digit) / radix ? Long.MAX_VALUE : value * radix + digit;
        }
    }

    private int peek(int at) {
        return at < bytes.length ? bytes[at] : -1;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
