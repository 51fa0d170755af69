package org.collsim.tune.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.collsim.rules.RuleText;

/** The comment by which tune knows whether a file is still as it wrote it. */
public final class Checksum {
    static final String BLANK = "Checksum 00000000: tune does not replace this file once it has been edited.";
    private static final Pattern VALUE = Pattern.compile("(?<=Checksum )\\p{XDigit}{8}(?=: tune )");

    private Checksum() {}

    /** Fills in the {@link #BLANK} line. */
    static RuleText sign(RuleText text) {
        return RuleText.of(
                text.name(), VALUE.matcher(text.latin1()).replaceFirst(of(text)).getBytes(ISO_8859_1));
    }

    public static boolean isIn(RuleText text) {
        return VALUE.matcher(text.latin1()).find();
    }

    public static boolean matches(RuleText text) {
        return isIn(text) && sign(text).latin1().equals(text.latin1());
    }

    /** Of everything but the checksum itself. */
    public static String of(RuleText text) {
        CRC32 sum = new CRC32();
        sum.update(VALUE.matcher(text.latin1()).replaceFirst("").getBytes(ISO_8859_1));
        return String.format("%08x", sum.getValue());
    }
}
