package org.collsim.rules;

import java.util.ArrayList;
import java.util.List;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.SyntaxLine.Token;

/** The numbers that a release's classic reader finds in a piece of text. */
public final class ClassicNumbers {
    private ClassicNumbers() {}

    /** All of a file's, after the version header. */
    public static List<Token> of(RuleFile file) {
        NumberScanner numbers =
                new NumberScanner(file.text().bytes, file.release().has(SelectionTrait.INT_RULES));
        if (file.release().has(SelectionTrait.VERSION_HEADER)) {
            numbers.versionHeader();
        }
        return rest(numbers);
    }

    private static List<Token> rest(NumberScanner numbers) {
        List<Token> found = new ArrayList<>();
        while (numbers.next()) {
            found.add(new Token(numbers.value(), numbers.start(), numbers.end()));
        }
        return found;
    }

    public static long[] in(byte[] text, Release release) {
        return rest(new NumberScanner(text, release.has(SelectionTrait.INT_RULES))).stream()
                .mapToLong(Token::value)
                .toArray();
    }
}
