package org.collsim.site.shell;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.collsim.mca.Setting;
import org.jspecify.annotations.Nullable;

/** The shell's integer expressions. Null stands for an unknown value. */
final class Arithmetic {
    private static final Pattern TOKEN = Pattern.compile("\\w++|\\+\\+|--|\\*\\*|&&|\\|\\||<<=?|>>=?|[-+*/%<>=!]=|\\S");
    /** The binary operators, from the weakest to the strongest. */
    private static final List<String> RISING =
            List.of("||", "&&", "|", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "**");

    private final List<String> tokens;
    private final Shell shell;
    private int at;
    private boolean stored;

    private Arithmetic(List<String> tokens, Shell shell) {
        this.tokens = tokens;
        this.shell = shell;
    }

    static String value(String expression, Shell shell) {
        shell.spend(10L * expression.length());
        Arithmetic own = new Arithmetic(
                TOKEN.matcher(expression).results().map(MatchResult::group).toList(), shell);
        Long value;
        do {
            value = own.binary(0, 0);
        } while (own.take(","));
        // An assignment may have been missed, or made on a side that is not evaluated.
        if (own.at != own.tokens.size() || (own.stored && expression.matches("(?s).*(&&|\\|\\||\\?).*"))) {
            own.tokens.stream().filter(token -> token.matches("[A-Za-z_]\\w*")).forEach(name -> own.store(name, null));
            return text(null);
        }
        return text(value);
    }

    private static String text(@Nullable Long value) {
        return value == null ? Setting.UNKNOWN + "$((...))" : value.toString();
    }

    private @Nullable Long binary(int weakest, int depth) {
        Long left = operand(depth);
        for (int level; (level = level(peek())) >= weakest; ) {
            String operator = tokens.get(at++);
            left = apply(left, operator, binary(level + 1, depth + 1));
        }
        if (weakest == 0 && take("?")) {
            Long then = binary(0, depth + 1);
            Long otherwise = take(":") ? binary(0, depth + 1) : null;
            return left == null ? null : left != 0 ? then : otherwise;
        }
        return left;
    }

    private static int level(String operator) {
        return IntStream.range(0, RISING.size())
                .filter(i -> (" " + RISING.get(i) + " ").contains(" " + operator + " "))
                .findFirst()
                .orElse(-1);
    }

    private @Nullable Long operand(int depth) {
        Quoting.requireShallow(depth);
        String token = peek();
        at++;
        if (token.equals("(")) {
            Long inside = binary(0, depth + 1);
            return take(")") ? inside : null;
        } else if (token.matches("[-+!]")) {
            return apply(0L, token.equals("!") ? "==" : token, operand(depth + 1));
        } else if (token.matches("\\+\\+|--") && at < tokens.size()) {
            String name = tokens.get(at++);
            return store(name, apply(number(shell.value(name)), token.substring(1), 1L));
        } else if (!token.matches("[A-Za-z_]\\w*")) {
            return number(token);
        }
        Long value = number(shell.value(token));
        String operator = peek();
        if (take("++") || take("--")) {
            store(token, apply(value, operator.substring(1), 1L));
        } else if (operator.matches("([-+*/%]|<<|>>)?=") && take(operator)) {
            Long right = binary(0, depth + 1);
            return store(
                    token,
                    operator.equals("=") ? right : apply(value, operator.substring(0, operator.length() - 1), right));
        }
        return value;
    }

    private @Nullable Long store(String name, @Nullable Long value) {
        stored = true;
        shell.set(name, text(value));
        return value;
    }

    static @Nullable Long number(String text) {
        return text.strip().matches("-?(0|[1-9]\\d{0,17})") ? Long.valueOf(text.strip()) : null;
    }

    static @Nullable Long apply(@Nullable Long left, String operator, @Nullable Long right) {
        if (left == null || right == null || (right == 0 && operator.matches("[/%]"))) {
            return null;
        }
        long a = left;
        long b = right;
        return switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "/" -> a / b;
            case "%" -> a % b;
            case "**" -> LongStream.range(0, Math.min(b, Long.SIZE)).reduce(1, (power, _) -> power * a);
            case "<<" -> a << b;
            case ">>" -> a >> b;
            case "&" -> a & b;
            case "|" -> a | b;
            case "&&" -> a != 0 && b != 0 ? 1L : 0L;
            case "||" -> a != 0 || b != 0 ? 1L : 0L;
            case "!=" -> a != b ? 1L : 0L;
            default -> operator.contains(a < b ? "<" : a > b ? ">" : "=") ? 1L : 0L;
        };
    }

    private String peek() {
        return at < tokens.size() ? tokens.get(at) : ";";
    }

    private boolean take(String token) {
        boolean there = peek().equals(token);
        at += there ? 1 : 0;
        return there;
    }
}
