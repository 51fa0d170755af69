package org.collsim.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.files.JsonValue;
import org.collsim.io.files.JsonValue.Shape;
import org.collsim.io.text.Words;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.RuleFile.JsonSlip;
import org.collsim.rules.RuleFile.JsonSlip.SlipKind;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleFile.Rejection.Crash;
import org.collsim.rules.ids.CollectiveIds;
import tools.jackson.core.JacksonException;

/** Reads 6.0's JSON rules, with Open MPI's defaults, the mistakes that it passes over, and those that crash it. */
final class JsonRulesReader {
    private static final List<String> TOP_KEYS = List.of("collectives", "rule_file_version", "module");
    private static final List<String> BLOCK_KEYS =
            List.of("comm_size_min", "comm_size_max", "comm_rank_distribution", "rules");
    private static final List<String> RULE_KEYS =
            List.of("msg_size_min", "msg_size_max", "alg", "faninout", "seg_size", "reqs");
    private static final List<String> DISTRIBUTIONS = List.of("any", "single-node", "one-per-node");

    private final RuleText text;
    private final Release release;
    private final List<JsonSlip> slips = new ArrayList<>();

    /** From the end of one block to the next one's rules, Open MPI's error path frees a handle a second time. */
    private boolean staleHandle;

    /** The algorithm names of the collective that is being read, by id; empty if tuned does not serve it. */
    private List<String> algorithms = List.of();

    JsonRulesReader(RuleText text, Release release) {
        this.text = text;
        this.release = release;
    }

    RuleFile read(JsonValue root) {
        try {
            JsonValue collectives = root.member("collectives")
                    .filter(value -> value.type() == Shape.OBJECT)
                    .orElseThrow(() -> rejected(root, "the top level needs a \"collectives\" object", false));
            noteStrayKeys(root, TOP_KEYS);
            List<Section> sections =
                    collectives.children().stream().map(this::section).toList();
            return new RuleFile(text, release, RuleFile.Format.JSON, sections, Optional.empty(), slips);
        } catch (NotLoaded e) {
            return RuleFile.rejected(text, release, RuleFile.Format.JSON, e.rejection);
        }
    }

    private Section section(JsonValue collective) {
        List<String> names = CollectiveIds.names(release);
        String key = collective.key();
        int id = collectiveId(key, names);
        if (id < 0) {
            throw rejected(
                    collective, "\"" + key + "\" is not a collective" + Words.suggestion(key, names), staleHandle);
        } else if (collective.type() != Shape.ARRAY) {
            throw rejected(collective, "\"" + key + "\" must be an array of blocks", staleHandle);
        }
        algorithms = Collective.find(names.get(id))
                .filter(Collective::isTunable)
                .map(tuned -> TunedParameters.enumerators(release, tuned))
                .orElse(List.of());
        return new Section(id, collective.children().stream().map(this::block).toList(), collective.offset());
    }

    /** Open MPI stops comparing after the v or w that ends a name, except in scatterv. */
    private static int collectiveId(String key, List<String> names) {
        for (int id = 0; id < names.size(); id++) {
            String name = names.get(id);
            boolean openEnded = (name.endsWith("v") || name.endsWith("w")) && !name.equals("scatterv");
            if (openEnded ? key.startsWith(name) : key.equals(name)) {
                return id;
            }
        }
        return -1;
    }

    private Block block(JsonValue block) {
        noteStrayKeys(block, BLOCK_KEYS);
        int minRanks = int32(block, "comm_size_min", 0);
        int maxRanks = int32(block, "comm_size_max", Integer.MAX_VALUE);
        Distribution distribution = distribution(block);
        JsonValue listed =
                block.member("rules").orElseThrow(() -> rejected(block, "a block needs \"rules\"", staleHandle));
        if (listed.type() != Shape.ARRAY
                && (listed.type() != Shape.OBJECT || !listed.children().isEmpty())) {
            throw rejected(listed, "\"rules\" must be an array", listed.type() == Shape.OBJECT);
        }
        staleHandle = false;
        List<Rule> rules = listed.children().stream().flatMap(this::rule).toList();
        staleHandle = true;
        return new Block(minRanks, maxRanks, distribution, rules, block.offset());
    }

    private Distribution distribution(JsonValue block) {
        JsonValue value = block.member("comm_rank_distribution").orElse(null);
        if (value == null) {
            return Distribution.ANY;
        }
        int index = DISTRIBUTIONS.indexOf(value.text());
        if (value.type() != Shape.STRING) {
            throw rejected(value, "\"comm_rank_distribution\" must be a string", staleHandle);
        } else if (index < 0) {
            String message = "the distribution \"" + value.text() + "\" is unknown, and is read as \"any\"";
            slip(SlipKind.UNKNOWN_KEY, value, message, "write " + Words.list(DISTRIBUTIONS, "or"));
        }
        return Distribution.values()[Math.max(0, index)];
    }

    /** Empty if the rule is disabled. */
    private Stream<Rule> rule(JsonValue rule) {
        noteStrayKeys(rule, RULE_KEYS);
        long minBytes = int64(rule, "msg_size_min", 0);
        long maxBytes = int64(rule, "msg_size_max", Long.MAX_VALUE);
        int fanout = int32(rule, "faninout", 0);
        int segmentBytes = int32(rule, "seg_size", 0);
        int maxRequests = int32(rule, "reqs", 0);
        return algorithm(rule).stream()
                .mapToObj(
                        id -> new Rule(minBytes, maxBytes, (int) id, fanout, segmentBytes, maxRequests, rule.offset()));
    }

    private OptionalLong algorithm(JsonValue rule) {
        JsonValue alg = rule.member("alg").orElse(null);
        if (alg == null || (alg.type() != Shape.STRING && alg.type() != Shape.INTEGER)) {
            slip(
                    SlipKind.RULE_WITHOUT_ALG,
                    rule,
                    "this rule has no \"alg\" that is a name or an id, so it means algorithm 0 and hides later rules",
                    "add \"alg\", or remove the rule");
            return OptionalLong.of(0);
        }
        if (algorithms.isEmpty()) {
            throw rejected(
                    alg, "tuned has no algorithms for this collective, and follows a null pointer to them", true);
        }
        String written = alg.type() == Shape.STRING ? alg.text() : Long.toString(alg.integer());
        OptionalLong id = ValueSyntax.enumerator(release, written, algorithms);
        if (id.isEmpty()) {
            slip(
                    SlipKind.BAD_ALG,
                    alg,
                    "there is no algorithm \"" + written + "\", so Open MPI skips this rule",
                    Words.closest(written, algorithms)
                            .map(name -> "did you mean \"" + name + "\"?")
                            .orElse("choose from " + Words.list(algorithms.subList(1, algorithms.size()), "and")));
        }
        return id;
    }

    private int int32(JsonValue parent, String key, int missing) {
        long value = int64(parent, key, missing);
        if (value != (int) value) {
            JsonValue where = parent.member(key).orElseThrow();
            if (key.equals("comm_size_max") && value == Long.MAX_VALUE) {
                slip(
                        SlipKind.COMM_MAX_INF,
                        where,
                        "\"inf\" is cut to -1 here, so this block never matches",
                        "leave \"comm_size_max\" out");
            } else {
                slip(
                        SlipKind.TRUNCATED,
                        where,
                        "\"" + key + "\" keeps its low 32 bits only, and is read as " + (int) value,
                        "write a number below 2147483648");
            }
        }
        return (int) value;
    }

    private long int64(JsonValue parent, String key, long missing) {
        JsonValue value = parent.member(key).orElse(null);
        if (value == null) {
            return missing;
        }
        if (value.type() == Shape.INTEGER) {
            if (value.integer() < 0 && key.startsWith("msg_size")) {
                String message =
                        "\"" + key + "\" is unsigned, and is read as " + Long.toUnsignedString(value.integer());
                slip(SlipKind.TRUNCATED, value, message, "write a size from 0 up, or \"inf\"");
            }
            return value.integer();
        }

        if (value.type() != Shape.STRING || !value.text().matches("(?s)(inf|Inf|INF).*")) {
            throw rejected(value, "\"" + key + "\" must be an integer without quotes, or \"inf\"", staleHandle);
        }
        return Long.MAX_VALUE;
    }

    private void noteStrayKeys(JsonValue object, List<String> known) {

        Set<String> seen = new HashSet<>();
        for (JsonValue member : object.type() == Shape.OBJECT ? object.children() : List.<JsonValue>of()) {
            String key = member.key();
            if (known.contains(key) && !seen.add(key)) {
                slip(
                        SlipKind.REPEATED_KEY,
                        member,
                        "\"" + key + "\" is given twice, and the first wins",
                        "remove one of the two");
            } else if (!known.contains(key) && !isComment(key)) {
                String remedy = Words.closest(key, known)
                        .map(name -> "did you mean \"" + name + "\"?")
                        .orElse("the keys here are " + Words.list(known, "and"));
                slip(SlipKind.UNKNOWN_KEY, member, "the key \"" + key + "\" is ignored", remedy);
            }
        }
    }

    /** JSON has no comments, so people use such keys. */
    static boolean isComment(String key) {
        return key.matches("(?is)[$_#/].*|comments?|description|notes?");
    }

    private static NotLoaded rejected(JsonValue where, String message, boolean crashes) {
        return new NotLoaded(Rejection.Cause.JSON_STRUCTURE, where.offset(), message, crashes ? Crash.YES : Crash.NO);
    }

    /** The tree of a file, or else the place where it stops being JSON. */
    static JsonValue parse(RuleText text) {
        int start = text.slice(0, Math.min(3, text.length())).equals("\ufeff") ? 3 : 0;
        while (" \t\r\n".indexOf(text.byteAt(start)) >= 0) {
            start++;
        }
        if (text.byteAt(start) != '{' && text.byteAt(start) != '[') {
            // A lone number is JSON too, but no reader finds a rule in one.
            throw new NotLoaded(Rejection.Cause.JSON_STRUCTURE, start, "it does not begin with {", Crash.NO);
        }
        try {
            return JsonValue.parse(text.name(), text.latin1());
        } catch (JacksonException e) {
            long offset = e.getLocation() == null
                    ? start
                    : Math.max(start, e.getLocation().getCharOffset());
            String reason = e.getOriginalMessage().replaceFirst("(?s)\\s*[(:].*", "");
            throw new NotLoaded(
                    Rejection.Cause.JSON_STRUCTURE, (int) Math.min(text.length(), offset), reason, Crash.NO);
        }
    }

    private void slip(SlipKind kind, JsonValue where, String message, String remedy) {
        slips.add(new JsonSlip(kind, where.offset(), message, remedy));
    }
}
