package org.collsim.rules.outline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.ClassicNumbers;
import org.collsim.rules.Edit;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine.Token;

/** Reads the numbers on each line as a person would, and notes each that Open MPI reads otherwise. */
final class LineReader extends MistakeFinder {
    private static final Pattern WORD = Pattern.compile("(?i)(?<header>rule[-_]file[-_]version[-_ ]*+(?<version>\\d++))"
            + "|(?<comment>//|/\\*|^\\W*?[;%!]|(?<=\\s)[;%](?=\\s*+[a-z]))"
            + "|(?<word>[a-z][\\w.-]*+|(?<mark>[@\\[\\]]))"
            + "|(?<number>[-+]?+(?:0x[0-9a-f]++|(?<![\\d,])[1-9]\\d{0,2}(?:[,_']\\d{3}){1,6}(?![\\d,])"
            + "|\\d++(?:\\.\\d++)?+(?:e\\+?\\d{1,2}(?!\\d))?+))"
            + "(?<unit>[ ]?[kmg]i?b?(?![a-z]))?(?<tag>@\\w++)?");

    private static final Pattern SEPARATOR = Pattern.compile("(?:\u00ef\u00bb\u00bf)?[\\s,]*+");
    private static final Pattern DIGIT = Pattern.compile("\\d");
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final int MAX_NUMBER_LENGTH = 60;
    private static final int SAFE_DIGITS = 18;

    private final boolean ofHan;
    private final String chars;
    private final Matcher word;

    /** The {@code rule-file-version-N} header, wherever it stands. */
    final List<Token> headers = new ArrayList<>();

    /** Where the last C-style comment ends, which is the end of the file if it is unclosed. */
    private int blockEnd;

    private boolean unclosed;

    /** Whether anything was read that is neither a value nor a comment of a known style. */
    boolean sawStrayText;

    /** @param ofHan whether names, {@code @} and brackets are values too, as they are in han's file */
    LineReader(RuleText text, Release release, boolean ofHan) {
        super(text, release);
        this.ofHan = ofHan;
        chars = text.latin1();
        word = WORD.matcher(chars);
    }

    /** The lines that hold any values. */
    List<List<Token>> read() {
        List<List<Token>> lines = new ArrayList<>();
        for (int line = 1; line <= text.lineCount(); line++) {
            int from = text.lineStart(line);
            int to = text.commentStart(line);
            List<Token> values = new ArrayList<>(4);
            sawStrayText |= chars.startsWith("#if 0", to);
            if (from < blockEnd || !readPlain(from, to, values)) {
                values.clear();
                readWords(from, to, values);
            }
            if (!values.isEmpty()) {
                lines.add(values);
            }
        }
        return lines;
    }

    /** The usual line: nothing but short decimal numbers and spaces. */
    private boolean readPlain(int from, int to, List<Token> values) {
        for (int at = from; at < to; at++) {
            int start = at;
            long number = 0;
            for (; at < to && chars.charAt(at) >= '0' && chars.charAt(at) <= '9'; at++) {
                number = number * 10 + chars.charAt(at) - '0';
            }
            int digits = at - start;
            if (digits > SAFE_DIGITS
                    || (digits > 1 && chars.charAt(start) == '0')
                    || (at < to && chars.charAt(at) > ' ')) {
                return false;
            }
            if (digits > 0) {
                values.add(new Token(number, start, at));
            }
        }
        return true;
    }

    private void readWords(int from, int to, List<Token> values) {
        Token name = null;
        int at = from < blockEnd ? skipComment(from, blockEnd, to, "/*") : from;
        for (word.region(at, to); word.find(); ) {
            sawStrayText |= !isSeparator(at, word.start());
            at = word.end();
            Token matched = new Token(0, word.start(), at, word.group());
            if (word.start("header") >= 0) {
                headers.add(new Token(value(word.group("version"), "").longValue(), word.start(), word.end()));
            } else if (word.start("comment") >= 0) {
                String mark = word.group().strip();
                if (mark.equals("/*")) {
                    int close = chars.indexOf("*/", at);
                    unclosed = close < 0;
                    blockEnd = unclosed ? chars.length() : close + 2;
                }
                at = skipComment(word.start(), mark.equals("/*") ? blockEnd : to, to, mark);
                word.region(at, to);
            } else if (word.start("word") < 0) {
                values.add(number());
            } else if (ofHan) {
                values.add(matched);
            } else if (numbersIn(word.start(), word.end()).length > 0) {
                note(Kind.SHIFT, matched, "the digits in " + quoted() + " are read as a value", "put words after a #");
            } else if (values.size() == 1 && name == null && word.start("mark") < 0) {
                name = matched;
            } else {
                sawStrayText = true;
            }
        }
        sawStrayText |= !isSeparator(at, to) || (name != null && values.size() != 3);
        if (name != null && values.size() == 3) {
            values.add(1, name);
        }
    }

    /** Passes over one line's part of a comment that Open MPI does not know as one, and returns where that ends. */
    private int skipComment(int from, int commentEnd, int lineEnd, String mark) {
        int end = Math.min(commentEnd, lineEnd);
        boolean digits = numbersIn(from, end).length > 0;
        if (digits || (ofHan && !isSeparator(from, end))) {
            Mistake mistake = new Mistake(
                    digits ? Kind.SHIFT : Kind.IGNORED_TEXT,
                    from,
                    "only # starts a comment, so "
                            + (digits
                                    ? "the digits after " + mark + " are read as values"
                                    : mark + " is read as a name wherever one comes next"),
                    "start the comment with #",
                    new Edit(from, from, "# "));
            // A # would also hide the values that follow the comment on its line.
            boolean clear =
                    !unclosed && !DIGIT.matcher(chars).region(end, lineEnd).find();
            mistakes.add(clear ? mistake : mistake.withoutFix());
        }
        return end;
    }

    private boolean isSeparator(int from, int to) {
        return SEPARATOR.matcher(chars).region(from, to).matches();
    }

    private Token number() {
        int end = word.end("unit") >= 0 ? word.end("unit") : word.end("number");
        BigDecimal exact = value(word.group("number"), word.start("unit") < 0 ? "" : word.group("unit"));
        Token value = new Token(exact.min(LARGEST).max(LARGEST.negate()).longValue(), word.start(), end);
        long[] read = numbersIn(word.start(), word.end());
        if (word.start("tag") >= 0) {
            mistakes.add(new Mistake(
                    Kind.IGNORED_TEXT,
                    word.start("tag"),
                    "a stock Open MPI skips " + word.group("tag") + ", so this rule applies to every layout",
                    "remove it, unless your build is patched to read it"));
        }
        String digits = word.group("number");
        boolean plainDecimal =
                release.has(SelectionTrait.INT_RULES) && digits.matches("[-+]?\\d+") && end == word.end("number");
        if (read.length == 1 && (read[0] == value.value() || exact.abs().compareTo(LARGEST) > 0 || plainDecimal)) {
            return value;
        }
        // 010 may be meant as octal, and 1.024 as a thousand and twenty-four.
        boolean octal = read.length == 1 && digits.matches("[-+]?0[0-7]+") && word.start("unit") < 0;
        boolean clear = !octal && exact.stripTrailingZeros().scale() <= 0 && !digits.matches(".*\\.\\d{3}");
        note(
                read.length == 1 ? Kind.SUFFIX_OR_OCTAL : Kind.SHIFT,
                value,
                quoted() + " is read as "
                        + (octal ? "octal, " : read.length > 1 ? Words.count(read.length, "value") + ", " : "")
                        + Words.list(Arrays.stream(read).limit(4).boxed().toList(), "and"),
                clear ? "write " + value.value() : "write a whole decimal number with no leading 0",
                clear ? List.of(value.replaceWith(value.value())) : List.of());
        return octal && !ofHan ? new Token(read[0], value.from(), value.to()) : value;
    }

    private static BigDecimal value(String number, String unit) {
        String plain = number.toLowerCase(Locale.ROOT).replaceAll("[,_'+]", "");
        if (plain.length() > MAX_NUMBER_LENGTH) {
            return LARGEST.add(LARGEST);
        }
        BigDecimal value = plain.contains("x")
                ? new BigDecimal(new BigInteger(plain.replace("0x", ""), 16))
                : new BigDecimal(plain);
        int power = unit.isEmpty()
                ? 0
                : 1 + "kmg".indexOf(unit.strip().toLowerCase(Locale.ROOT).charAt(0));
        return value.multiply(BigDecimal.valueOf(1L << (10 * power)));
    }

    private long[] numbersIn(int from, int to) {
        return ClassicNumbers.in(chars.substring(from, to).getBytes(ISO_8859_1), release);
    }

    private String quoted() {
        return "'" + StringUtils.left(word.group(), MAX_NUMBER_LENGTH) + "'";
    }
}
