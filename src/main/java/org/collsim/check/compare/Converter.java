package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.collsim.check.compare.Conversion.Loss;
import org.collsim.check.map.Axis;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Fixer;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Draft;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selector;

/**
 * Writes a rule file with which another release selects the same. Start with {@link #to} and refine it.
 *
 * @param onlyRules whether calls that the file leaves to the default get the target's default, even where that differs
 * @param scope the communicator sizes and kinds of call for which the result has to be exact
 * @param typeBytes the datatype to serve where the source looks at the count or the type, and the target cannot
 */
public record Converter(
        Release target, RuleFile.Format format, boolean onlyRules, Scope scope, OptionalLong typeBytes, Layout layout) {
    public Converter {

        Axis.requireTypeBytes(typeBytes.orElse(1));
    }

    /** To JSON if the release reads it, for all ranks, keeping the old defaults wherever that is safe. */
    public static Converter to(Release target) {
        RuleFile.Format format = target.has(SelectionTrait.JSON_RULES) ? RuleFile.Format.JSON : RuleFile.Format.CLASSIC;
        return new Converter(target, format, false, Scope.ALL, OptionalLong.empty(), Layout.UNKNOWN);
    }

    public Converter withFormat(RuleFile.Format other) {
        return new Converter(target, other, onlyRules, scope, typeBytes, layout);
    }

    public Converter withOnlyRules(boolean only) {
        return new Converter(target, format, only, scope, typeBytes, layout);
    }

    public Converter assuming(Set<Assumption> promises) {
        return new Converter(target, format, onlyRules, scope.assuming(promises), typeBytes, layout);
    }

    public Converter withRanks(List<Interval> only) {
        return new Converter(target, format, onlyRules, scope.withRanks(only), typeBytes, layout);
    }

    public Converter withTypeBytes(long bytes) {
        return new Converter(target, format, onlyRules, scope, OptionalLong.of(bytes), layout);
    }

    public Converter withLayout(Layout other) {
        return new Converter(target, format, onlyRules, scope, typeBytes, other);
    }

    /** Converts a file that its release loads, then reads the result as the target would and compares the two. */
    public Conversion convert(RuleFile source) {
        requireConvertible(source);
        Selector oldDefault = Selector.of(tunedAlone(source.release()));
        Selector newDefault = Selector.of(tunedAlone(target));
        Comments comments = Comments.of(source);
        List<Translation> translations = new ArrayList<>();
        Map<Collective, List<Draft.Band>> bands = new EnumMap<>(Collective.class);
        List<Collective> keptDefaults = new ArrayList<>();
        int liveRules = 0;
        for (Collective collective : Collective.values()) {
            KeptDefaults pins = new KeptDefaults(this, source, oldDefault, newDefault, collective);
            Translation translation = new Translation(this, source, collective, pins, comments);
            translations.add(translation);
            bands.put(collective, translation.bands());
            liveRules += translation.liveRules();
            if (translation.keepsDefaults()) {
                keptDefaults.add(collective);
            }
        }
        String text = new Draft(header(source, comments, keptDefaults), bands, comments.notIn(bands.values()))
                .write(target, format);
        RuleFile result = RuleFile.read(RuleText.of("the converted file", text), target);
        if (!result.loads()) {
            throw new IllegalStateException("the converted file does not load: " + result.rejection());
        }

        Selector before = Selector.of(oldDefault.configuration().withRules(source));
        Selector after = Selector.of(newDefault.configuration().withRules(result));
        List<Loss> losses = new ArrayList<>();
        for (Translation translation : translations) {
            losses.addAll(new Verification(this, translation, before, after).losses());
        }
        return new Conversion(
                source,
                result,
                scope,
                keptDefaults,
                (int) source.rules().filter(rule -> rule.algorithm() != 0).count() - liveRules,
                losses,
                layout,
                HanEffect.findAll(source, result, scope, layout));
    }

    /** Where han takes a call it hands the pieces to tuned, so the rules for such communicators still matter. */
    private Configuration tunedAlone(Release release) {
        return Configuration.of(release).with("coll_han_priority", "0").withLayout(new Layout(layout.ranksPerNode()));
    }

    private void requireConvertible(RuleFile source) {
        String name = source.text().name();
        if (!source.loads()) {
            Rejection rejection = source.rejection().orElseThrow();
            boolean mendable = RuleFile.read(Fixer.fix(source.text(), source.release()), source.release())
                    .loads();
            String file = "--ompi " + source.release() + " " + Words.shellQuote(name);
            throw new InputException(source.text().place(rejection.offset()) + ": Open MPI " + source.release()
                    + " drops this file (" + rejection.message() + "), so it has no rules to convert. "
                    + (mendable
                            ? "Fix it first: collsim check --fix " + file + " -o FILE"
                            : "It needs mending by hand; to see the cause: collsim check " + file));
        }
        for (Section section : source.sections()) {
            for (Block block : section.blocks()) {
                if (block.distribution() != Distribution.ANY && !layout.isKnown()) {
                    throw new InputException(
                            source.text().place(block.offset()) + ": this block depends on how the"
                                    + " ranks lie on nodes, and the converted file cannot; say which layout it is for with --ppn");
                }
            }
        }
    }

    private List<String> header(RuleFile source, Comments comments, List<Collective> keptDefaults) {
        List<String> lines = new ArrayList<>(comments.header());
        lines.add(Comments.OWN_MARK + "converted from Open MPI " + source.release() + " to " + target + ".");
        if (!keptDefaults.isEmpty()) {
            lines.add(Comments.OWN_MARK + "rules marked \"" + KeptDefaults.comment(source.release())
                    + "\" keep that release's own choice.");
        }
        if (!scope.ranks().equals(Scope.ALL.ranks())) {
            lines.add(Comments.OWN_MARK + "made for " + scope.describeRanks() + ".");
        }
        for (Assumption assumption : Assumption.values()) {
            if (scope.assumed().contains(assumption)) {
                lines.add(Comments.OWN_MARK + "assumes that " + assumption.meaning() + ".");
            }
        }
        return lines;
    }
}
