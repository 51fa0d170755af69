package org.collsim.testkit;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.arbitraries.ArbitraryDecorator;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.RuleFile;

/**
 * Tuned's rule files, as their release reads them. A classic one has a line for each count and rule. Each method
 * returns a changed copy.
 */
@SuppressWarnings("exports") // See module-info.
public final class RuleFileArbitrary extends ArbitraryDecorator<RuleFile> {
    private Arbitrary<Release> releases = Any.release();
    private List<Collective> collectives = List.of(Collective.values());
    private Set<Flaw> flaws = Set.of();
    private int maxSections = 4;
    private int maxRules = 4;
    private List<Boolean> withHeader = List.of(false);
    private List<Boolean> asJson = List.of(false);

    RuleFileArbitrary() {}

    public RuleFileArbitrary on(String version) {
        return on(Arbitraries.just(Release.of(version)));
    }

    public RuleFileArbitrary on(Arbitrary<Release> only) {
        return changed(copy -> copy.releases = only);
    }

    /** Sections only for these. One that the release cannot tune gives way to bcast. */
    public RuleFileArbitrary about(List<Collective> only) {
        return changed(copy -> copy.collectives = List.copyOf(only));
    }

    /** The flaws that may occur, in place of any named before. */
    public RuleFileArbitrary with(Flaw... allowed) {
        return changed(copy -> copy.flaws = Set.copyOf(List.of(allowed)));
    }

    /** Every {@link Flaw} may occur. */
    public RuleFileArbitrary damaged() {
        return with(Flaw.values());
    }

    /** The most sections of a file; 4 unless said. */
    public RuleFileArbitrary maxSections(int most) {
        return changed(copy -> copy.maxSections = most);
    }

    /** The most rules of a block; 4 unless said. */
    public RuleFileArbitrary maxRules(int most) {
        return changed(copy -> copy.maxRules = most);
    }

    /** Also JSON, and the version header with its fifth column, where the release reads them. */
    public RuleFileArbitrary inAnySyntax() {
        return changed(copy -> {
            copy.withHeader = List.of(false, true);
            copy.asJson = List.of(false, true);
        });
    }

    /** Always JSON, where the release reads it. */
    public RuleFileArbitrary inJson() {
        return changed(copy -> copy.asJson = List.of(true));
    }

    @Override
    protected Arbitrary<RuleFile> arbitrary() {
        return Combinators.combine(
                        releases,
                        RuleSketch.any(collectives, flaws, maxSections, maxRules),
                        Arbitraries.of(asJson),
                        Arbitraries.of(withHeader),
                        Slip.some(flaws.contains(Flaw.SLIPS)))
                .as((release, sketch, json, header, slips) -> {
                    List<String> lines = json && release.has(SelectionTrait.JSON_RULES)
                            ? sketch.json(release)
                            : sketch.classic(release, header && release.has(SelectionTrait.VERSION_HEADER));
                    return RuleFile.read(Slip.text("tuned.rules", lines, slips), release);
                })
                .withoutEdgeCases();
    }

    private RuleFileArbitrary changed(Consumer<RuleFileArbitrary> change) {
        // Not typedClone, whose copy would keep the generator of an original that has been used.
        RuleFileArbitrary copy = new RuleFileArbitrary();
        copy.releases = releases;
        copy.collectives = collectives;
        copy.flaws = flaws;
        copy.maxSections = maxSections;
        copy.maxRules = maxRules;
        copy.withHeader = withHeader;
        copy.asJson = asJson;
        change.accept(copy);
        return copy;
    }
}
