package org.collsim.check;

import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.mca.TunedParameters;
import org.collsim.rules.JsonSlip;
import org.collsim.rules.Rejection;
import org.collsim.rules.RuleFile;
import org.collsim.rules.outline.Inertness;
import org.collsim.rules.outline.Mistake;
import org.collsim.rules.outline.Outline;

/** Where the reader drops the file, or takes it for something other than was meant. */
final class ReadingCheck {
    private ReadingCheck() {}

    static void run(Subject subject) {
        RuleFile file = subject.configuration.rules().orElse(null);
        if (file == null) {
            return;
        }
        Outline outline = subject.outline.orElseThrow();
        for (Mistake mistake : outline.mistakes()) {
            if (outline.cause().filter(mistake::equals).isPresent()) {
                reportCause(subject, file, mistake);
            } else {
                boolean derails = mistake.kind().derails();
                boolean foreign =
                        mistake.kind() == Mistake.Kind.FOREIGN || mistake.kind() == Mistake.Kind.JSON_ON_OLD_RELEASE;
                Severity severity = foreign || (derails && !file.loads()) ? Severity.ERROR : Severity.WARNING;
                subject.findings.add(
                        code(mistake, file.loads()),
                        severity,
                        Culprit.at(mistake.offset()),
                        () -> new Wording(
                                mistake.message()
                                        + (derails && file.loads() ? "; the file loads, but not as it was meant" : ""),
                                mistake.remedy()));
            }
        }
        Inertness.reason(file)
                .ifPresent(reason -> subject.findings.add(
                        Code.RULES_INERT,
                        Severity.ERROR,
                        Culprit.at(0),
                        () -> new Wording(reason, "mend that; until then every call runs as if there were no file")));
        for (JsonSlip slip : file.slips()) {
            subject.findings.add(
                    code(slip),
                    Severity.WARNING,
                    Culprit.at(slip.offset()),
                    () -> new Wording(slip.message(), slip.remedy()));
        }
    }

    private static void reportCause(Subject subject, RuleFile file, Mistake cause) {
        Rejection rejection = file.rejection().orElseThrow();
        Code code = rejection.crash() == Rejection.Crash.YES ? Code.JSON_READER_CRASH : code(cause, false);
        String consequence = switch (rejection.crash()) {
            case YES -> "Open MPI crashes in MPI_Init";
            case POSSIBLY -> "Open MPI drops the whole file, or crashes on it";
            case NO -> "Open MPI drops the whole file without a word";
        };
        boolean unreadable = rejection.cause() == Rejection.Cause.UNREADABLE;
        Culprit spot = unreadable
                ? subject.spotOf(TunedParameters.RULES_FILENAME).orElse(Culprit.at(0))
                : Culprit.at(cause.offset());
        subject.findings.add(
                new Topic(code, Severity.ERROR, FindingGroups.DROP_CAUSE),
                spot,
                () -> new Wording(consequence + ": " + cause.message(), cause.remedy()));
    }

    private static Code code(Mistake mistake, boolean loads) {
        return switch (mistake.kind()) {
            case FOREIGN, ENDS_EARLY, REFUSED_VALUE -> loads ? Code.TOKEN_SHIFT : Code.FILE_DROPPED;
            case JSON_ON_OLD_RELEASE -> Code.JSON_ON_OLD_RELEASE;
            case VERSION_HEADER -> Code.VERSION_HEADER_UNSUPPORTED;
            case FIRST_RULE_NOT_ZERO -> Code.FIRST_RULE_NOT_ZERO;
            case SHIFT -> Code.TOKEN_SHIFT;
            case UNREAD -> Code.TRAILING_RULES_UNREAD;
            case SUFFIX_OR_OCTAL -> Code.SIZE_SUFFIX_OR_OCTAL;
            case TRUNCATED -> Code.INTEGER_TRUNCATION;
            case IGNORED_TEXT -> Code.COMMENT_DISAGREES;
        };
    }

    private static Code code(JsonSlip slip) {
        return switch (slip.kind()) {
            case UNKNOWN_KEY, REPEATED_KEY -> Code.JSON_UNKNOWN_KEY;
            case COMM_MAX_INF -> Code.JSON_COMM_MAX_INF;
            case TRUNCATED -> Code.INTEGER_TRUNCATION;
            case RULE_WITHOUT_ALG -> Code.JSON_RULE_WITHOUT_ALG;
            case BAD_ALG -> Code.JSON_BAD_ALG;
        };
    }
}
