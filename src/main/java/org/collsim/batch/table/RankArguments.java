package org.collsim.batch.table;

import java.util.List;
import java.util.Locale;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypeShape;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;

/** Reads {@code --rank WHO:KEY=VALUE,...}, which gives some ranks arguments of their own. */
public final class RankArguments {

    private RankArguments() {}

    /** Applies each option in turn, to what the ranks pass so far. */
    public static Call apply(Call plain, List<String> options) {
        Call call = plain;
        for (String option : options) {
            int colon = option.indexOf(':');
            String who = option.substring(0, Math.max(0, colon)).strip().toLowerCase(Locale.ROOT);
            List<String> changes = splitOutsideBrackets(option.substring(colon + 1));

            if (who.equals("all") || who.equals("others")) {
                Call before = call;
                call = call.withCommon(change(call, call.common(), changes));
                for (int rank : before.byRank().keySet()) {
                    call = call.withArguments(rank, change(call, before.arguments(rank), changes));
                }
                call = who.equals("all") ? call : call.withArguments(call.root(), before.arguments(call.root()));
            } else if (who.equals("root") || who.matches("\\d{1,10}")) {
                int rank = who.equals("root") ? call.root() : number("a rank", who);
                call = call.withArguments(rank, change(call, call.arguments(rank), changes));
            } else {
                throw new InputException("--rank " + option + ": begin with a rank, root, others or all, and a colon");
            }
        }
        return call;
    }

    private static Arguments change(Call call, Arguments before, List<String> changes) {
        Arguments arguments = before;
        for (String change : changes) {
            String[] sides = change.split("=", 2);
            String key = sides[0].strip().toLowerCase(Locale.ROOT).replace('_', '-');
            String value = sides.length > 1 ? sides[1].strip() : "";
            if (key.equals("in-place")) {
                if (!call.collective().allowsInPlace()) {
                    throw new InputException(call.collective() + " does not take MPI_IN_PLACE");
                }
                arguments = arguments.inPlaceFor(call.collective());
                continue;
            }
            String field = key.replaceFirst("^(send|recv)-", "");
            if (!field.equals(key) && !call.collective().hasTwoSides()) {
                throw new InputException(call.collective() + " has one count and type: say " + field + ", not " + key);
            }
            if (!key.startsWith("recv-")) {
                Arguments side = changed(arguments.ofSendType(arguments.sendCount()), field, value);
                arguments = arguments.withSend(side.sendCount(), side.sendTypeBytes(), side.sendShape());
            }
            if (!key.startsWith("send-")) {
                Arguments side = changed(arguments.ofRecvType(arguments.recvCount()), field, value);
                arguments = arguments.withRecv(side.recvCount(), side.recvTypeBytes(), side.recvShape());
            }
        }
        return arguments;
    }

    /** @param side has the count and type to be changed on both of its sides */
    private static Arguments changed(Arguments side, String field, String value) {
        return switch (field) {
            case "count" -> side.ofRecvType(number("count", value));
            case "type" -> {
                Datatype type = Datatype.parse(value);
                yield Arguments.of(side.recvCount(), type.sizeBytes(), TypeShape.of(type));
            }
            case "type-size" ->
                Arguments.of(
                        side.recvCount(), value.equalsIgnoreCase("null") ? Arguments.NULL_POINTER : Sizes.parse(value));
            default ->
                throw new InputException(
                        "--rank has no key '" + field + "'; it has count, type-size, type and in-place");
        };
    }

    private static int number(String what, String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new InputException("--rank: " + what + " is a whole number below 2^31, not '" + text + "'");
        }
    }

    /** A datatype has commas of its own. */
    private static List<String> splitOutsideBrackets(String changes) {
        StringBuilder marked = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < changes.length(); i++) {
            char c = changes.charAt(i);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            marked.append(c == ',' && depth == 0 ? '\n' : c);
        }
        return marked.toString().lines().toList();
    }
}
