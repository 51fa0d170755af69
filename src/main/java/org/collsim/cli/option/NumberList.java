package org.collsim.cli.option;

import java.util.List;
import java.util.TreeSet;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;

/** Lists of sizes or rank counts, such as {@code 6,48} or {@code 8:1MiB}, where a range goes by doubling. */
public final class NumberList {
    private NumberList() {}

    /** In ascending order, each once. A range includes both its ends. */
    private static List<Long> numbers(String option, String list) {
        TreeSet<Long> numbers = new TreeSet<>();
        for (String item : list.split(",", -1)) {
            String[] ends = item.split(":|\\.\\.|(?<=\\w)-", -1);
            long first = parse(option, ends[0]);
            long last = parse(option, ends[ends.length - 1]);
            if (ends.length > 2 || first > last) {
                throw new InputException(option + ": write a range as LOW:HIGH, not " + item);
            }
            for (long number = first; number >= 0 && number < last; number = number == 0 ? 1 : 2 * number) {
                numbers.add(number);
            }
            numbers.add(last);
        }
        return List.copyOf(numbers);
    }

    public static List<Long> sizes(String list) {
        return numbers("--sizes", list);
    }

    public static List<Integer> ranks(String list) {
        List<Long> numbers = numbers("--ranks", list);
        if (numbers.getFirst() < 1 || numbers.getLast() > Integer.MAX_VALUE) {
            throw new InputException("--ranks takes numbers of ranks from 1 to 2^31-1, not " + list);
        }
        return numbers.stream().map(Long::intValue).toList();
    }

    private static long parse(String option, String number) {
        try {
            return Sizes.parse(number);
        } catch (InputException e) {
            throw new InputException(option + ": " + e.getMessage());
        }
    }
}
