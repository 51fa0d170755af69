package org.collsim.transport.provider;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** The names that a hint may use. A misspelt one would match nothing and pass for a real refusal, so it is an error. */
enum FlagKind {
    ENDPOINT_TYPE("endpoint type", "FI_EP_", "UNSPEC MSG DGRAM RDM SOCK_STREAM SOCK_DGRAM"),
    CAPABILITY(
            "capability",
            "FI_",
            "MSG RMA TAGGED ATOMIC MULTICAST COLLECTIVE READ WRITE RECV SEND REMOTE_READ REMOTE_WRITE MULTI_RECV"
                    + " REMOTE_CQ_DATA MORE PEEK TRIGGER FENCE VARIABLE_MSG RMA_PMEM SOURCE_ERR LOCAL_COMM REMOTE_COMM"
                    + " SHARED_AV RMA_EVENT SOURCE NAMED_RX_CTX DIRECTED_RECV HMEM XPU AV_USER_ID PEER"
                    + " TAGGED_MULTI_RECV TAGGED_DIRECTED_RECV EXACT_DIRECTED_RECV"),
    MODE(
            "mode",
            "FI_",
            "CONTEXT CONTEXT2 MSG_PREFIX ASYNC_IOV RX_CQ_DATA LOCAL_MR NOTIFY_FLAGS_ONLY RESTRICTED_COMP BUFFERED_RECV"),
    MR_MODE(
            "mr_mode",
            "FI_MR_",
            "UNSPEC BASIC SCALABLE LOCAL RAW VIRT_ADDR ALLOCATED PROV_KEY MMU_NOTIFY RMA_EVENT ENDPOINT HMEM COLLECTIVE");

    private static final Pattern SEPARATORS = Pattern.compile("[\\s,|\\[\\]]+");

    private final String noun;
    private final String prefix;
    private final String suffixes;

    FlagKind(String noun, String prefix, String suffixes) {
        this.noun = noun;
        this.prefix = prefix;
        this.suffixes = suffixes;
    }

    /** The words of a list, in upper case, however they are separated. */
    static Set<String> split(String list) {
        Set<String> words = new LinkedHashSet<>(List.of(SEPARATORS.split(list.toUpperCase(Locale.ROOT), -1)));
        words.remove("");
        return Collections.unmodifiableSet(words);
    }

    static String join(Set<String> flags) {
        return flags.isEmpty() ? "none" : String.join("|", flags);
    }

    /** The objection to an entry that demands more than the caller accepts. */
    static Optional<String> unaccepted(Set<String> demanded, Set<String> accepted) {
        return objection("demands ", demanded, accepted::contains);
    }

    /** The verb and then the flags that fail the test, if there are any. */
    static Optional<String> objection(String verb, Set<String> flags, Predicate<String> fine) {
        List<String> failing = flags.stream().filter(fine.negate()).toList();
        return failing.isEmpty() ? Optional.empty() : Optional.of(verb + Words.list(failing, "and"));
    }

    /** The flags of a hint, with or without their prefix; {@code none} and {@code 0} are the empty set. */
    Set<String> parse(String list) {
        List<String> known = List.of(suffixes.split(" ", -1));
        Set<String> flags = new LinkedHashSet<>();
        for (String word : split(list)) {
            String suffix = Strings.CS.removeStart(word, prefix);
            if (suffix.equals("ATOMICS") && this == CAPABILITY) {
                flags.add("FI_ATOMIC");
            } else if (known.contains(suffix)) {
                flags.add(prefix + suffix);
            } else if (!word.equals("NONE") && !word.equals("0")) {
                String suggestion = Words.closest(suffix, known)
                        .map(best -> "; did you mean " + prefix + best + "?")
                        .orElse("; it has " + prefix + " followed by " + Words.list(known, "or"));
                throw new InputException("libfabric has no " + noun + " " + word + suggestion);
            }
        }
        flags.remove(prefix + "UNSPEC");
        return Collections.unmodifiableSet(flags);
    }
}
