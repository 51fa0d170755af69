package org.collsim.timings;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;

/** What people write in a file's name or in a heading, such as {@code bcast_alg6_np16} or {@code chain on 16 ranks}. */
final class Labels {
    /** A lone n, N or p is missing on purpose: people use each for ranks and for nodes. */
    private static final Map<Column, String> KEYS = new EnumMap<>(Map.of(
            Column.ALGORITHM, "algorithm|algo?",
            Column.RANKS, "np|n?(?:ranks|procs|tasks)|nproc|(?:mpi[ _])?processes",
            Column.NODES, "n?nodes?",
            Column.PPN, "ppn|n?(?:tasks|ranks)[ _-]per[ _-]node|npernode",
            Column.FANOUT, "fan[ _-]?out|radix",
            Column.SEGMENT_SIZE, "seg(?:ment)?(?:[ _-]?size)?",
            Column.MAX_REQUESTS, "req|max[ _-]requests"));

    private static final String COUNTER = "run|rep(?:eat|etition)?|iter(?:ation)?|trial|round";
    private static final String KEY =
            "(?:" + String.join("|", KEYS.values()) + "|" + COUNTER + ")(?![a-z]|[ _-]per[ _-])";
    private static final String NUMBER = "(?<number>\\d{1,10}+(?:[km]i?b?(?![a-z]))?)";
    private static final String START = "(?<![a-z0-9])";

    /** The closer a number stands to its word, the surer it belongs to it, so the surest are taken out first. */
    private static final List<Pattern> PAIRS = List.of(
            Pattern.compile(START + "(?<key>" + KEY + ")(?: *[=:#] *)?" + NUMBER),
            Pattern.compile(START + NUMBER + "(?<key>" + KEY + ")"));

    /** Where words and numbers take turns, the last of them tells which comes first. */
    private static final Pattern APART = Pattern.compile(START + "(?:(" + KEY
            + ")[ _-]++(\\d{1,10}+)|(\\d{1,10}+)[ _-](" + KEY + ")(?!(?:[ _-]\\d++[ _-]" + KEY + ")*+[ _-]\\d))");

    private static final Pattern MAPPING =
            Pattern.compile(START + "(?:map[ _-]?)?by[ _=:-]*(core|socket|numa|node)(?![a-z])");
    private static final Pattern COLLECTIVE =
            words(Stream.concat(Stream.of(Collective.values()).map(Collective::toString), Stream.of("broadcast")));

    /** Words that say nothing, beside which an algorithm's bare name is a heading. */
    private static final Pattern FILLER = words(Stream.of(
            "algorithm algo alg running testing benchmarking starting benchmark test with using on and for of the now osu imb mpi coll tuned log out txt"
                    .split(" ")));

    private static final Pattern DESCRIPTION = Pattern.compile(
            "(?<=nomial|order.binary)[ _-]tree|(?<=proc)[ _-]only|(?<=neighbor)[ _-]exchange|(with[ _-]synchroni[sz]ation)");

    private final Pattern algorithms;

    /**
     * What a text states.
     *
     * @param collectives those that it names
     * @param whole whether nothing in it is left over
     */
    record Label(Map<Column, String> facts, Set<Collective> collectives, boolean whole) {
        /** The facts, less an algorithm that is meant for another collective. */
        Map<Column, String> of(Optional<Collective> collective) {
            Map<Column, String> own = new EnumMap<>(Column.class);
            own.putAll(facts);
            if (!collectives.isEmpty()
                    && collective.filter(collectives::contains).isEmpty()) {
                own.keySet().removeIf(Column::describesChoice);
            }
            return own;
        }
    }

    Labels(Release release) {
        algorithms = words(Stream.concat(
                Stream.of("default", "baseline", "untuned", "ignore", "han_intra", "han_simple"),
                Stream.of(Collective.values())
                        .flatMap(collective -> TunedAlgorithm.of(release, collective).stream())
                        .map(algorithm -> algorithm.nameIn(release).replace('-', '_'))));
    }

    /** @param isName whether it is a file's name, in which an algorithm's name counts beside any other word */
    Label read(String text, boolean isName) {
        Map<Column, String> facts = new EnumMap<>(Column.class);
        StringBuilder rest = new StringBuilder(withShortNames(text));
        take(MAPPING, rest, match -> facts.put(Column.MAP_BY, match.group(1)));
        for (Pattern pair : PAIRS) {
            take(pair, rest, match -> put(facts, match.group("key"), match.group("number")));
        }
        take(
                APART,
                rest,
                match -> put(
                        facts,
                        match.group(match.group(1) == null ? 4 : 1),
                        match.group(match.group(1) == null ? 3 : 2)));
        Set<String> names = new HashSet<>();
        take(algorithms, rest, match -> names.add(match.group().replaceAll("[ @-]", "_")));
        Set<Collective> collectives = EnumSet.noneOf(Collective.class);
        take(COLLECTIVE, rest, match -> Collective.find(match.group()).ifPresent(collectives::add));
        boolean keyed = rest.indexOf("algo") >= 0;
        take(FILLER, rest, match -> {});
        boolean whole = rest.chars().noneMatch(Character::isLetter);
        if (names.size() == 1 && (isName || keyed || whole)) {
            facts.putIfAbsent(Column.ALGORITHM, names.iterator().next().replaceAll("baseline|untuned", "0"));
        }
        return new Label(facts, collectives, whole && names.size() <= 1);
    }

    /** The same for the names of all repetitions of a run. */
    static String withoutCounter(String name) {
        return name.replaceAll("(?i)(?<![a-z])(" + COUNTER + ")[ _-]?\\d+", "");
    }

    /** A user's pattern, such as {@code a{algorithm}_n{ranks}}, with a group for each field. */
    static Pattern pattern(String template) {
        StringBuilder regex = new StringBuilder();
        Set<String> fields = new HashSet<>();
        for (Matcher part = Pattern.compile("\\{([^{}]*)}|\\*+| +|[^{* ]+|\\{").matcher(template); part.find(); ) {
            if (part.group(1) == null) {
                regex.append(
                        part.group().startsWith("*")
                                ? ".{0,60}?"
                                : part.group().isBlank() ? "\\s++" : Pattern.quote(part.group()));
                continue;
            }
            Column column = Column.find(part.group(1))
                    .filter(own -> KEYS.containsKey(own) || own == Column.MAP_BY || own == Column.JOB)
                    .filter(own -> fields.add(groupName(own)))
                    .orElseThrow(
                            () -> new InputException("a pattern may have each of {algorithm}, {ranks}, {nodes}, {ppn},"
                                    + " {map_by}, {job}, {fanout}, {segment_size} and {max_requests} once, not "
                                    + part.group()));
            String value = column == Column.ALGORITHM
                    ? "\\d++|[a-z]++(?:[_@-][a-z]++){0,3}"
                    : KEYS.containsKey(column) ? "(?<!\\d)\\d++[km]?" : "[a-z0-9]++";
            regex.append("(?<" + groupName(column) + ">" + value + ")");
        }
        if (fields.isEmpty() || StringUtils.countMatches(template, '*') > 3) {
            throw new InputException(
                    "a pattern needs a field, as in a{algorithm}_n{ranks}, and has at most three *; not '" + template
                            + "'");
        }
        return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE);
    }

    /** What the patterns find in a text. */
    static Map<Column, String> match(List<Pattern> patterns, String text) {
        Map<Column, String> facts = new EnumMap<>(Column.class);
        for (Pattern pattern : patterns) {
            Matcher match = pattern.matcher(text);
            for (Column column : match.find() ? Column.values() : new Column[0]) {
                if (pattern.namedGroups().containsKey(groupName(column))) {
                    facts.put(column, match.group(groupName(column)));
                }
            }
        }
        return facts;
    }

    private static String groupName(Column column) {
        return column.name().replace("_", "");
    }

    private static void put(Map<Column, String> facts, String key, String number) {
        KEYS.forEach((column, keys) -> {
            if (key.matches(keys)) {
                facts.put(column, number);
            }
        });
    }

    /** Blanks each match, so that no later pattern takes a part of it. */
    private static void take(Pattern pattern, StringBuilder text, Consumer<Matcher> user) {
        for (Matcher match = pattern.matcher(text); match.find(); ) {
            user.accept(match);
            text.replace(match.start(), match.end(), "|".repeat(match.end() - match.start()));
        }
    }

    /** Any of these as a whole word, the longest first, with any separator for an underscore. */
    private static Pattern words(Stream<String> words) {
        return Pattern.compile(words.distinct()
                .sorted(comparingInt(String::length).reversed())
                .map(word -> word.replace("_", "[ _@-]"))
                .collect(joining("|", "(?<![a-z])(?:", ")(?![a-z])")));
    }

    /** In lower case, with ompi_info's descriptions of algorithms, such as "binomial tree", cut down to their names. */
    static String withShortNames(String text) {
        return DESCRIPTION
                .matcher(text.toLowerCase(Locale.ROOT))
                .replaceAll(match -> match.group(1) == null ? "" : "sync");
    }
}
