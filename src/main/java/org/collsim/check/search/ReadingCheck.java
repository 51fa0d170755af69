package org.collsim.check.search;

import static org.collsim.check.Code.COMMENT_DISAGREES;
import static org.collsim.check.Code.FILE_DROPPED;
import static org.collsim.check.Code.FIRST_RULE_NOT_ZERO;
import static org.collsim.check.Code.HAN_READER_CRASH;
import static org.collsim.check.Code.HAN_TEXT_IGNORED;
import static org.collsim.check.Code.INTEGER_TRUNCATION;
import static org.collsim.check.Code.JSON_BAD_ALG;
import static org.collsim.check.Code.JSON_COMM_MAX_INF;
import static org.collsim.check.Code.JSON_ON_OLD_RELEASE;
import static org.collsim.check.Code.JSON_READER_CRASH;
import static org.collsim.check.Code.JSON_RULE_WITHOUT_ALG;
import static org.collsim.check.Code.JSON_UNKNOWN_KEY;
import static org.collsim.check.Code.RULES_INERT;
import static org.collsim.check.Code.SIZE_SUFFIX_OR_OCTAL;
import static org.collsim.check.Code.TOKEN_SHIFT;
import static org.collsim.check.Code.TRAILING_RULES_UNREAD;
import static org.collsim.check.Code.VERSION_HEADER_UNSUPPORTED;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.List;
import java.util.Optional;
import org.collsim.check.Code;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.Mistake;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.JsonSlip;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.HanOutline;
import org.collsim.rules.outline.IgnoredFile;
import org.collsim.rules.outline.Outline;

/** Where tuned's or han's reader drops its file, or takes it for something other than was meant. */
record ReadingCheck(CheckContext context, RuleText text, Optional<Rejection> rejection, boolean ofHan) {
    static void run(CheckContext context) {
        context.configuration.rules().ifPresent(file -> tuned(context, file));
        context.configuration
                .hanRules()
                .filter(file -> context.release.has(HanTrait.HAS_HAN))
                .ifPresent(file -> {
                    HanOutline outline = HanOutline.of(file);
                    new ReadingCheck(context, file.text(), file.rejection(), true)
                            .report(outline.mistakes(), outline.cause());
                });
    }

    private static void tuned(CheckContext context, RuleFile file) {
        Outline outline = context.outline.orElseThrow();
        new ReadingCheck(context, file.text(), file.rejection(), false).report(outline.mistakes(), outline.cause());
        IgnoredFile.reason(file)
                .ifPresent(reason -> context.report(
                        RULES_INERT,
                        ERROR,
                        Location.at(0),
                        reason,
                        "fix that; until then every call runs as if there were no file"));
        for (JsonSlip slip : file.slips()) {
            context.findings.add(
                    new Topic(code(slip), slip.kind() == JsonSlip.SlipKind.TRUNCATED ? ERROR : WARNING, ""),
                    Location.at(slip.offset()),
                    () -> new Wording(slip.message(), slip.remedy()));
        }
    }

    private void report(List<Mistake> mistakes, Optional<Mistake> cause) {
        boolean loads = rejection.isEmpty();
        for (Mistake mistake : mistakes) {
            if (cause.filter(mistake::equals).isPresent()) {
                reportCause(mistake, rejection.orElseThrow());
                continue;
            }
            boolean derails = mistake.kind().derails();
            // Text that is skipped only makes a rule dead; every other mistake changes what Open MPI reads.
            boolean skipped = mistake.kind() == Mistake.Kind.UNREAD || mistake.kind() == Mistake.Kind.IGNORED_TEXT;
            context.findings.add(
                    new Topic(code(mistake, loads), skipped ? WARNING : ERROR, ""),
                    Location.in(text, mistake.offset()),
                    () -> new Wording(
                            mistake.message() + (derails && loads ? "; the file loads, but not as it was meant" : ""),
                            mistake.remedy()));
        }
    }

    private void reportCause(Mistake cause, Rejection rejection) {
        Code crash = ofHan ? HAN_READER_CRASH : JSON_READER_CRASH;
        Code code = rejection.crash() == Rejection.Crash.YES
                ? crash
                : cause.kind() == Mistake.Kind.IGNORED_TEXT && ofHan ? FILE_DROPPED : code(cause, false);
        String consequence = switch (rejection.crash()) {
            case YES -> "Open MPI crashes in MPI_Init";
            case POSSIBLY -> "Open MPI drops the whole file, or crashes on it";
            case NO -> "Open MPI drops the whole file without a warning";
        };
        boolean unreadable = rejection.cause() == Rejection.Cause.UNREADABLE;
        Location location = unreadable
                ? context.locationOf(ofHan ? HanParameters.RULES_FILENAME : TunedParameters.RULES_FILENAME)
                        .orElse(Location.in(text, 0))
                : Location.in(text, cause.offset());
        context.report(
                new Topic(code, ERROR, FindingGroups.DROP_CAUSE),
                location,
                consequence + ": " + cause.message(),
                cause.remedy());
    }

    private Code code(Mistake mistake, boolean loads) {
        return switch (mistake.kind()) {
            case FOREIGN, ENDS_EARLY, REFUSED_VALUE -> loads ? TOKEN_SHIFT : FILE_DROPPED;
            case JSON_ON_OLD_RELEASE -> JSON_ON_OLD_RELEASE;
            case VERSION_HEADER -> VERSION_HEADER_UNSUPPORTED;
            case FIRST_RULE_NOT_ZERO -> FIRST_RULE_NOT_ZERO;
            case SHIFT -> TOKEN_SHIFT;
            case UNREAD -> TRAILING_RULES_UNREAD;
            case SUFFIX_OR_OCTAL -> SIZE_SUFFIX_OR_OCTAL;
            case TRUNCATED -> INTEGER_TRUNCATION;
            case IGNORED_TEXT -> ofHan ? HAN_TEXT_IGNORED : COMMENT_DISAGREES;
        };
    }

    private static Code code(JsonSlip slip) {
        return switch (slip.kind()) {
            case UNKNOWN_KEY, REPEATED_KEY -> JSON_UNKNOWN_KEY;
            case COMM_MAX_INF -> JSON_COMM_MAX_INF;
            case TRUNCATED -> INTEGER_TRUNCATION;
            case RULE_WITHOUT_ALG -> JSON_RULE_WITHOUT_ALG;
            case BAD_ALG -> JSON_BAD_ALG;
        };
    }
}
