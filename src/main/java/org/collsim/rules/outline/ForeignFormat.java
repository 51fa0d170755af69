package org.collsim.rules.outline;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.HanLevel;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Edit;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine.Token;

/** Names a file that is not the kind of rule file that it is given as, for what it is. */
final class ForeignFormat {
    /** What a file is shows in its first lines. */
    private static final int SAMPLE_BYTES = 1 << 14;

    private static final String ANY_COLLECTIVE =
            "(?:mpi_)?(?:all(?:gatherv?|reduce|toall[vw]?)|barrier|bcast|(?:ex)?scan|gatherv?|reduce\\w*+|scatterv?)";

    private static final String JSON =
            "(?s)(?:\u00ef\u00bb\u00bf)?(?:\\s|(?:#|//)[^\n]*+\n){0,200}+[{\\[]\\s*+[\"{/}].*";

    private ForeignFormat() {}

    /** @param understood whether its numbers make a whole classic file, so that words among them are mere remarks */
    static Optional<Mistake> identify(RuleFile file, boolean understood) {
        String sample = sample(file.text());
        return utf16(file.text(), sample)
                .or(() -> sample.matches(JSON)
                        ? json(file, sample)
                        : understood
                                ? Optional.empty()
                                : notRules(file.text(), sample, file.loads()).or(() -> otherRules(sample)));
    }

    /** @param lines their numbers and words */
    static Optional<Mistake> identify(HanFile file, List<List<Token>> lines) {
        String sample = sample(file.text());
        List<String> components = HanLevel.modules(file.release());
        boolean ofTuned = sample.matches(JSON)
                || (lines.stream().flatMap(List::stream).map(HanTree::plain).noneMatch(components::contains)
                        && lines.stream()
                                .anyMatch(line -> line.size() >= LineTree.RULE_COLUMNS
                                        && line.getFirst().isNumber()
                                        && line.get(2).isNumber()));
        return utf16(file.text(), sample)
                .or(() -> file.loads() ? Optional.empty() : notRules(file.text(), sample, false))
                .or(() -> !ofTuned
                        ? Optional.empty()
                        : foreign(
                                lines.isEmpty()
                                        ? 0
                                        : lines.getFirst().getFirst().from(),
                                "this looks like a rule file for coll/tuned; han's format is another, which names components",
                                "give it with --rules, and to Open MPI as coll_tuned_dynamic_rules_filename"));
    }

    private static String sample(RuleText text) {
        return StringUtils.left(text.latin1(), SAMPLE_BYTES);
    }

    private static Optional<Mistake> utf16(RuleText text, String sample) {
        boolean marked = sample.startsWith("\u00ff\u00fe") || sample.startsWith("\u00fe\u00ff");
        if (marked || sample.matches("(?s)(?:[^\0]\0){4}.*|(?:\0[^\0]){4}.*")) {
            byte[] bytes = text.bytes();
            Charset charset = marked ? UTF_16 : bytes[0] == 0 ? UTF_16BE : UTF_16LE;
            return foreign(
                    0,
                    "this file is UTF-16, in which each digit is read as a value of its own",
                    "save it as UTF-8 or ASCII",
                    new Edit(0, bytes.length, new String(bytes, charset)));
        }
        return Optional.empty();
    }

    private static Optional<Mistake> notRules(RuleText text, String sample, boolean loads) {
        if (text.lineCount() == 1 && sample.matches("(?s)[^#]*#[^\r]*\r.*\\d.*")) {
            return foreign(
                    0,
                    "lines end in CR alone here, so the first comment swallows the rest of the file",
                    "save it with LF line ends",
                    new Edit(0, text.length(), text.toString().replace('\r', '\n')));
        }
        if (sample.indexOf('\0') >= 0 && !loads) {
            return foreign(0, "this is a binary file, not text", "unpack it, or name the rule file itself");
        }
        Matcher parameter = find(sample, "(?:--?mca\\s++|export OMPI_MCA_)?coll_\\w++\\s*+[=\\s]");
        return parameter.find()
                ? foreign(parameter.start(1), "this is an MCA parameter file, not a rule file", "give it with --params")
                : Optional.empty();
    }

    private static Optional<Mistake> otherRules(String sample) {
        Matcher han = find(
                sample,
                "\\d++[ \t]++(?:han|tuned|libnbc|adapt|sm|basic|self|xhc)\\b(?![ \t]++\\d++[ \t]++\\d)"
                        + "|intra_node|inter_node|global_communicator");
        if (han.find()) {
            return foreign(
                    han.start(1),
                    "this is a rule file for coll/han, which names components; tuned has another format",
                    "give it with --han-rules, and to Open MPI as coll_han_dynamic_rules_filename");
        }
        Matcher invented = find(sample, ANY_COLLECTIVE + "(?:[ \t,:;]++[\\w=*-]++){3}");
        if (invented.find()) {
            return foreign(
                    invented.start(1),
                    "this format, a line per rule that starts with a collective's name, is not one that any Open MPI reads",
                    "rewrite it as counted numbers; docs/rule-files.md shows how");
        }
        return Optional.empty();
    }

    private static Optional<Mistake> json(RuleFile file, String sample) {
        int start = Math.max(0, sample.indexOf('{'));
        if (sample.contains("\"collective=")) {
            return foreign(
                    start,
                    "this is an MPICH tuning file",
                    "Open MPI cannot use it; 'collsim tune' writes one that it can");
        }
        if (!file.release().has(SelectionTrait.JSON_RULES)) {
            return Optional.of(new Mistake(
                    Kind.JSON_ON_OLD_RELEASE,
                    start,
                    "this is a JSON rule file, which Open MPI reads only from 6.0",
                    "collsim convert FILE --ompi 6.0 --to " + file.release()));
        }
        return file.jsonSyntaxError()
                .map(error -> new Mistake(
                        Kind.FOREIGN,
                        error.offset(),
                        "this is not valid JSON (" + error.message() + "), so the classic reader gets it",
                        "fix the JSON here; it may have trailing commas, but no comments"));
    }

    /** Looks for a pattern at the start of a line's text. */
    private static Matcher find(String sample, String pattern) {
        return Pattern.compile("(?im)^[ \t]*+(" + pattern + ")").matcher(sample);
    }

    private static Optional<Mistake> foreign(int offset, String message, String remedy, Edit... fix) {
        return Optional.of(new Mistake(Kind.FOREIGN, offset, message, remedy, fix));
    }
}
