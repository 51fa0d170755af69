package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.collsim.catalogue.HanLevel;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.SyntaxNode;

/**
 * Groups the tokens of han's file by their look, whatever the counts say. A size with a component is a rule. All else
 * comes in pairs of a key and a count, whose depth shows in a name, or in how many pairs lead on to the next rule.
 */
final class HanTree {
    static final List<String> LEVELS =
            Stream.of(HanLevel.values()).map(HanLevel::toString).toList();

    private static final int SECTION = 1;
    private static final int LEVEL = 2;
    private static final int BLOCK = 3;
    private static final int RULE = 4;
    private static final int UNCLEAR = 0;
    private static final Token END = new Token(0, 0, 0, " ");

    final SyntaxNode root;

    /** Whether words stand among the numbers, which han skips and which may mean anything. */
    boolean sawStrayText;

    private final RuleText text;
    private final List<String> collectives;
    private final List<String> components;
    private final List<Token> tokens;

    /** The node at each depth that the next one may belong to. */
    private final List<SyntaxNode> open = new ArrayList<>();

    private int at = 1;

    /** @param tokens from the number of collectives on */
    HanTree(HanFile file, List<Token> tokens) {
        text = file.text();
        collectives = CollectiveIds.names(file.release());
        components = HanLevel.modules(file.release());
        this.tokens = tokens;
        root = SyntaxNode.counting(tokens.getFirst());
        open.add(root);
        for (int before = 0; before < at && at < tokens.size(); ) {
            before = at;
            step();
        }
    }

    /** The tokens from the first that fits nowhere. */
    List<Token> leftOver() {
        return tokens.subList(at, tokens.size());
    }

    /** A word as han spells it. */
    static String plain(Token token) {
        return Strings.CS.removeStart(token.word().toLowerCase(Locale.ROOT), "mpi_");
    }

    private void step() {
        SyntaxNode last = open.getLast();
        int depth = depth(at, RULE - SECTION);
        if (open.size() == RULE && isRule(last, depth)) {
            last.add(rule());
        } else if (depth == UNCLEAR && !token(at).isNumber() && expectsNumber()) {
            sawStrayText = true;
            at++;
        } else if (token(at + 1).isNumber()) {
            if (depth == UNCLEAR || depth > open.size()) {
                for (depth = open.size(); depth > UNCLEAR && open.get(depth - 1).owed() <= 0; ) {
                    depth--;
                }
            }
            if (depth > UNCLEAR && depth < RULE) {
                open.subList(depth, open.size()).clear();
                open.add(open.get(depth - 1).add(SyntaxNode.counting(token(at), token(at + 1))));
                at += 2;
            }
        }
    }

    private boolean expectsNumber() {
        return open.stream().skip(LEVEL).anyMatch(node -> node.owed() > 0);
    }

    /** In a block that is owed a rule, the component may also be unknown, or a number on the size's line. */
    private boolean isRule(SyntaxNode block, int depth) {
        if (depth == RULE) {
            return block.owed() > 0 || components.contains(plain(token(at + 1)));
        }
        boolean opensNode = switch (depth) {
            case SECTION -> token(at).value() < collectives.size();
            case LEVEL -> token(at).value() < LEVELS.size();
            case BLOCK -> token(at + 2).value() <= 1;
            default -> token(at + 1).value() == 0;
        };
        return block.owed() > 0
                && !opensNode
                && token(at).isNumber()
                && token(at + 1).isNumber()
                && sharesLine(at + 1);
    }

    private int depth(int index, int lookAhead) {
        Token key = token(index);
        Token next = token(index + 1);
        if (!key.isNumber()) {
            return collectives.contains(plain(key)) ? SECTION : LEVELS.contains(plain(key)) ? LEVEL : UNCLEAR;
        }
        if (!next.isNumber()) {
            return components.contains(plain(next)) || isRemark(index + 1) ? RULE : UNCLEAR;
        }
        return next.value() == 0 || lookAhead == 0 ? UNCLEAR : Math.max(UNCLEAR, depth(index + 2, lookAhead - 1) - 1);
    }

    private SyntaxNode rule() {
        int first = at;
        at += 2;
        if (token(at).word().equals("@")) {
            at += sharesLine(at + 1) || isOtherWord(at + 1) ? 2 : 1;
        } else if (isRemark(at)
                || (token(at).isNumber() && !sharesLine(first) && sharesLine(at) && !sharesLine(at + 1))) {
            at++;
        }
        if (token(at).word().equals("[")) {
            int close = ++at;
            while (token(close).isNumber()) {
                close++;
            }
            while (at < close && sharesLine(at)) {
                at++;
            }
            at = token(close).word().equals("]") ? close + 1 : at;
        }
        return SyntaxNode.rule(tokens.subList(first, at));
    }

    /** Whether it is a word that names no collective or level. */
    private boolean isOtherWord(int index) {
        return index < tokens.size()
                && Character.isLetter(text.byteAt(token(index).from()))
                && depth(index, 0) == UNCLEAR;
    }

    private boolean isRemark(int index) {
        return sharesLine(index) && isOtherWord(index);
    }

    /** Whether the token is on the same line as the one before it. */
    private boolean sharesLine(int index) {
        return index < tokens.size()
                && text.line(token(index).from()) == text.line(token(index - 1).from());
    }

    private Token token(int index) {
        return index < tokens.size() ? tokens.get(index) : END;
    }
}
