package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.List;
import org.collsim.release.Release;
import org.collsim.rules.Edit;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine.Token;

/** A pass over a rule file that adds the mistakes it finds to a list. */
abstract class MistakeFinder {
    final RuleText text;
    final Release release;
    final List<Mistake> mistakes = new ArrayList<>();

    MistakeFinder(RuleText text, Release release) {
        this.text = text;
        this.release = release;
    }

    final void note(Kind kind, Token where, String message, String remedy, Edit... fix) {
        note(kind, where, message, remedy, List.of(fix));
    }

    final void note(Kind kind, Token where, String message, String remedy, List<Edit> fix) {
        mistakes.add(new Mistake(kind, where.from(), message, remedy, fix));
    }

    final void noteTruncated(Token value, String what) {
        note(
                Kind.TRUNCATED,
                value,
                "the " + what + " keeps its low 32 bits only, and is read as " + (int) value.value(),
                "write a number below 2147483648");
    }

    /** A token as it stands in the file. */
    final String written(Token token) {
        return text.slice(token.from(), token.to());
    }
}
