package org.collsim.io.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Small pieces of English that messages share. */
public final class Words {
    private Words() {}

    /** {@code 1 rule}, {@code 2 rules}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@code a, b and c}, with the given last word. */
    public static String list(Collection<?> items, String conjunction) {
        List<String> words = items.stream().map(Object::toString).toList();
        int last = words.size() - 1;
        return last < 1
                ? String.join("", words)
                : String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
    }

    /** {@code a, b and 3 more}, with at most so many items spelt out. */
    public static String listFirst(int most, List<?> items) {
        return list(
                items.size() <= most
                        ? items
                        : Stream.concat(items.stream().limit(most), Stream.of(items.size() - most + " more"))
                                .toList(),
                "and");
    }

    /** The known word that the given one is most likely a misspelling of. */
    public static Optional<String> closest(String word, Collection<String> known) {
        int bestDistance = Math.min(4, Math.max(1, word.length() / 3)) + 1;
        LevenshteinDistance distances = new LevenshteinDistance(bestDistance);
        String best = null;
        for (String candidate : known) {
            int distance = distances.apply(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance >= 0 && distance < bestDistance) {
                bestDistance = distance;
                best = candidate;
            }
        }
        return Optional.ofNullable(best);
    }

    /** {@code ; did you mean x?} if a known word is close, else nothing. */
    public static String suggestion(String word, Collection<String> known) {
        return closest(word, known).map(best -> "; did you mean " + best + "?").orElse("");
    }

    /** Users' text made safe for a terminal: control characters become {@code ?}, and tabs a space. */
    public static String printable(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (Character.isISOControl(chars[i])) {
                chars[i] = chars[i] == '\t' ? ' ' : '?';
            }
        }
        return new String(chars);
    }

    /** One word of a POSIX shell command, quoted only if it needs to be. */
    public static String shellQuote(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** A whole command, with each word quoted if it needs to be. */
    public static String shellWords(List<String> words) {
        return words.stream().map(Words::shellQuote).collect(joining(" "));
    }

    /** A constant's name in lower case. */
    public static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
