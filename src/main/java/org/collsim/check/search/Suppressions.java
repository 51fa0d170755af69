package org.collsim.check.search;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.check.Code;
import org.collsim.io.InputException;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine;

/**
 * The findings that a rule file silences by {@code # collsim: ignore=CODE,...}, which holds for its line if it follows
 * values and for the whole file otherwise.
 */
final class Suppressions {
    private static final String MARK = "collsim:";

    private final Set<Code> everywhere = EnumSet.noneOf(Code.class);
    private final Map<Integer, Set<Code>> byLine = new HashMap<>();

    Suppressions(RuleText file) {
        if (file.latin1().contains(MARK)) {
            read(file);
        }
    }

    boolean covers(Code code, int line) {
        return everywhere.contains(code) || byLine.getOrDefault(line, Set.of()).contains(code);
    }

    private void read(RuleText text) {
        Matcher comment = Pattern.compile(MARK + "[ \t]*+(?:ignore|disable)[ \t=]++([\\w-]++(?:, ?[\\w]++-[\\w-]++)*+)")
                .matcher(text.latin1());
        while (comment.find()) {
            SyntaxLine line = SyntaxLine.at(text, comment.start());
            Set<Code> codes = line.opensWithValue()
                            && comment.start() > line.start() + line.indent().length()
                    ? byLine.computeIfAbsent(line.number(), key -> EnumSet.noneOf(Code.class))
                    : everywhere;
            for (String name : comment.group(1).split(",", -1)) {
                try {
                    codes.add(Code.parse(name));
                } catch (InputException e) {
                    throw InputException.at(text.name(), line.number(), "" + e.getMessage());
                }
            }
        }
    }
}
