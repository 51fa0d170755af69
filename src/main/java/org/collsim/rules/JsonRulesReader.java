package org.collsim.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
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
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads 6.0's JSON rules, with its defaults, its silences and its crashes. */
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

    /** The first fault; reading goes on after it only because that is simpler than unwinding. */
    private @Nullable Rejection rejection;

    /** From the end of one block to the next one's rules, Open MPI's error path frees a handle a second time. */
    private boolean staleHandle;

    JsonRulesReader(RuleText text, Release release) {
        this.text = text;
        this.release = release;
    }

    RuleFile read(JsonValue root) {
        List<Section> sections = new ArrayList<>();
        Optional<JsonValue> collectives = root.member("collectives").filter(value -> value.type() == Shape.OBJECT);
        if (collectives.isEmpty()) {
            reject(root, "the top level needs a \"collectives\" object", false);
        }
        noteStrayKeys(root, TOP_KEYS);
        for (JsonValue collective : collectives.map(JsonValue::children).orElse(List.of())) {
            int id = collectiveId(collective.key());
            if (id < 0) {
                String hint = Words.suggestion(collective.key(), CollectiveIds.names(release));
                reject(collective, "\"" + collective.key() + "\" is not a collective" + hint, staleHandle);
            } else if (collective.type() != Shape.ARRAY) {
                reject(collective, "\"" + collective.key() + "\" must be an array of blocks", staleHandle);
            } else {
                Optional<List<String>> algorithms = Collective.find(
                                CollectiveIds.names(release).get(id))
                        .filter(Collective::isTunable)
                        .map(tuned -> TunedParameters.enumerators(release, tuned));
                List<Block> blocks = new ArrayList<>();
                for (JsonValue block : collective.children()) {
                    blocks.add(block(block, algorithms));
                }
                sections.add(new Section(id, blocks, collective.offset()));
            }
        }
        return rejection != null
                ? RuleFile.rejected(text, release, RuleFile.Format.JSON, rejection)
                : new RuleFile(text, release, RuleFile.Format.JSON, sections, Optional.empty(), slips);
    }

    /** Open MPI stops comparing after the v or w that ends a name, except in scatterv. */
    private int collectiveId(String key) {
        List<String> names = CollectiveIds.names(release);
        for (int id = 0; id < names.size(); id++) {
            String name = names.get(id);
            boolean openEnded = (name.endsWith("v") || name.endsWith("w")) && !name.equals("scatterv");
            if (openEnded ? key.startsWith(name) : key.equals(name)) {
                return id;
            }
        }
        return -1;
    }

    private Block block(JsonValue block, Optional<List<String>> algorithms) {
        noteStrayKeys(block, BLOCK_KEYS);
        int minRanks = int32(block, "comm_size_min", 0);
        int maxRanks = int32(block, "comm_size_max", Integer.MAX_VALUE);
        Distribution distribution = distribution(block);
        JsonValue listed = block.member("rules").orElse(null);
        List<Rule> rules = new ArrayList<>();
        if (listed == null) {
            reject(block, "a block needs \"rules\"", staleHandle);
        } else if (listed.type() != Shape.ARRAY
                && (listed.type() != Shape.OBJECT || !listed.children().isEmpty())) {
            reject(listed, "\"rules\" must be an array", listed.type() == Shape.OBJECT);
        } else {
            staleHandle = false;
            for (JsonValue rule : listed.children()) {
                rule(rule, algorithms).ifPresent(rules::add);
            }
        }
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
            reject(value, "\"comm_rank_distribution\" must be a string", staleHandle);
        } else if (index < 0) {
            String message = "the distribution \"" + value.text() + "\" is unknown, and is read as \"any\"";
            slip(SlipKind.UNKNOWN_KEY, value, message, "write " + Words.list(DISTRIBUTIONS, "or"));
        }
        return Distribution.values()[Math.max(0, index)];
    }

    /** Empty if the rule is disabled. */
    private Optional<Rule> rule(JsonValue rule, Optional<List<String>> algorithms) {
        noteStrayKeys(rule, RULE_KEYS);
        long minBytes = int64(rule, "msg_size_min", 0);
        long maxBytes = int64(rule, "msg_size_max", Long.MAX_VALUE);
        int fanout = int32(rule, "faninout", 0);
        int segmentBytes = int32(rule, "seg_size", 0);
        int maxRequests = int32(rule, "reqs", 0);
        return algorithm(rule, algorithms).stream()
                .mapToObj(
                        id -> new Rule(minBytes, maxBytes, (int) id, fanout, segmentBytes, maxRequests, rule.offset()))
                .findAny();
    }

    private OptionalLong algorithm(JsonValue rule, Optional<List<String>> algorithms) {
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
            reject(alg, "tuned has no algorithms for this collective, and follows a null pointer to them", true);
            return OptionalLong.empty();
        }
        List<String> names = algorithms.get();
        String written = alg.type() == Shape.STRING ? alg.text() : Long.toString(alg.integer());
        OptionalLong id = ValueSyntax.enumerator(release, written, names);
        if (id.isEmpty()) {
            slip(
                    SlipKind.BAD_ALG,
                    alg,
                    "there is no algorithm \"" + written + "\", so Open MPI skips this rule",
                    Words.closest(written, names)
                            .map(name -> "did you mean \"" + name + "\"?")
                            .orElse("choose from " + Words.list(names.subList(1, names.size()), "and")));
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
            reject(value, "\"" + key + "\" must be an integer without quotes, or \"inf\"", staleHandle);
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

    private void reject(JsonValue where, String message, boolean crashes) {
        if (rejection == null) {
            rejection = new Rejection(
                    Rejection.Cause.JSON_STRUCTURE, where.offset(), message, crashes ? Crash.YES : Crash.NO);
        }
    }

    /** The tree of a file, or else the place where it stops being JSON. */
    static JsonValue parse(RuleText text) throws NotLoaded {
        int start = text.byteAt(0) == 0xef && text.byteAt(1) == 0xbb && text.byteAt(2) == 0xbf ? 3 : 0;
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
