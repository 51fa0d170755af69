package org.collsim.algorithm.pattern;

/** Counting the levels of algorithms that double or multiply a distance. */
public final class Powers {
    private Powers() {}

    /** How often 1 must double to reach a positive number. */
    public static int doublings(int number) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(number - 1);
    }

    /** How often 1 must be multiplied by the radix to reach a number. */
    public static int levels(int radix, int number) {
        int levels = 0;
        for (long reach = 1; reach < number; reach *= radix) {
            levels++;
        }
        return levels;
    }

    public static int of(int radix, int exponent) {
        int power = 1;
        for (int i = 0; i < exponent; i++) {
            power *= radix;
        }
        return power;
    }

    /** The lowest bits of a number in reverse order. */
    public static int mirror(int number, int bits) {
        return Integer.reverse(number) >>> (Integer.SIZE - bits);
    }
}
