package org.collsim.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.Caveat;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.mca.source.ParameterFile;
import org.collsim.mca.source.ParameterSources;
import org.collsim.mca.source.ReleaseClues;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * One start of an MPI job, with all that it is given. Without a job script there is just one, which has no place.
 *
 * @param place the file and line of its command, or an empty text
 * @param ranks 0 if not known
 * @param version what a module or the launcher's path says of the release
 * @param caveats what reading the script showed, for any release
 * @param written the text of those rule files that the script itself writes, by parameter
 * @param branches those that the script must take to come to it with these settings
 */
public record Launch(
        String place,
        ParameterSources sources,
        int ranks,
        Layout layout,
        Optional<String> version,
        List<Caveat> caveats,
        Map<String, String> written,
        List<Branch> branches) {
    Launch under(Branch branch) {
        return new Launch(
                place,
                sources,
                ranks,
                layout,
                version,
                caveats,
                written,
                Stream.concat(Stream.of(branch), branches.stream()).toList());
    }

    Launch with(int otherRanks, List<Caveat> more) {
        return new Launch(
                place,
                sources,
                otherRanks,
                layout,
                version,
                Stream.concat(caveats.stream(), more.stream()).toList(),
                written,
                branches);
    }

    /** Such as {@code if 'test -f x' is true (job.sh:4)}; an empty text for a launch that every run makes. */
    public String condition() {
        return branches.isEmpty() ? "" : "if " + Words.list(branches, "and");
    }

    /** What its release refuses or ignores, and what cannot be told even with its rule files. */
    public List<Caveat> caveats(Configuration configuration) {
        return Stream.concat(caveats.stream(), sources.caveats(configuration.release()).stream())
                .filter(caveat -> caveat.kind() != CaveatKind.UNKNOWN
                        || switch (caveat.parameter()) {
                            case TunedParameters.RULES_FILENAME ->
                                configuration.rules().isEmpty();
                            case HanParameters.RULES_FILENAME ->
                                configuration.hanRules().isEmpty();
                            default -> true;
                        })
                .distinct()
                .toList();
    }

    /** Whether the two differ in nothing but their places and their numbers of ranks. */
    public boolean selectsAs(Launch other) {
        return essence().equals(other.essence());
    }

    private List<?> essence() {
        return List.of(
                layout,
                version,
                written,
                sources.tuneFiles(),
                sources.given()
                        .map(setting -> setting.name() + "=" + setting.value())
                        .toList());
    }

    /** Whether it comes from a script and is given that parameter, if only with an unknown value. */
    public boolean sets(String parameter) {
        return !place.isEmpty()
                && sources.given().anyMatch(setting -> setting.name().equals(parameter));
    }

    /** Its place, ranks and layout, as far as they are known. */
    public String describe() {
        return place
                + (ranks == 0 ? "" : ", " + Words.count(ranks, "rank"))
                + (layout.isKnown() ? ", " + layout : "")
                + (branches.isEmpty() ? "" : ", " + condition());
    }

    /** With the given rule files, or else those that the parameters name. */
    public Configuration configuration(Parameters parameters, @Nullable RuleText rules, @Nullable RuleText hanRules) {
        Configuration configuration = Configuration.of(parameters).withLayout(layout);
        configuration = with(configuration, TunedParameters.RULES_FILENAME, rules, Configuration::withRules);
        return with(configuration, HanParameters.RULES_FILENAME, hanRules, Configuration::withHanRules)
                .withNamedFiles();
    }

    private Configuration with(
            Configuration base,
            String parameter,
            @Nullable RuleText given,
            BiFunction<Configuration, RuleText, Configuration> add) {
        String own = written.get(parameter);
        RuleText text = given != null || own == null
                ? given
                : RuleText.of(base.parameters().text(parameter), own);
        if (text == null) {
            return base;
        }
        // A launch that names a file must also switch it on by itself: a copy of the file does not fix that.
        return sets(parameter) ? add.apply(base, text).withParameters(base.parameters()) : add.apply(base, text);
    }

    /**
     * The releases that it may run on, oldest first: the one that is named, else that of {@code ompi_info} on the search
     * path if it fits, else all that fit, else the newest. The notes say which.
     */
    public List<Release> releases(String searchPath, Consumer<String> notes) {
        Optional<ParameterFile> naming = sources.files().stream()
                .filter(file -> file.version().isPresent())
                .findFirst();
        String named = version.or(() -> naming.flatMap(ParameterFile::version)).orElse("");
        String origin = "named in "
                + (version.isPresent()
                        ? place.replaceFirst(":\\d+$", "")
                        : naming.map(ParameterFile::name).orElse(""));
        List<Release> fitting = ReleaseClues.fitting(sources.files());
        if (!named.isEmpty()) {
            Release release = parse(named, origin);
            if (!named.equals(release.line())) {
                return announce(List.of(release), origin, notes);
            }
            fitting = Release.all().stream()
                    .filter(each -> each.line().equals(named))
                    .toList();
        }
        Optional<Install> install = fitting.size() == 1 ? Optional.empty() : Install.on(searchPath);
        Optional<String> installed = install.flatMap(Install::version);
        if (installed.isPresent()
                && (fitting.isEmpty()
                        || fitting.stream().anyMatch(each -> installed.get().equals(each.toString())))) {
            String source = "from " + install.orElseThrow().program();
            return announce(List.of(parse(installed.get(), source)), source, notes);
        }
        return fitting.isEmpty()
                ? announce(List.of(Release.newest()), "the newest", notes)
                : announce(fitting, named.isEmpty() ? "what fits the dump" : origin, notes);
    }

    private static Release parse(String version, String origin) {
        try {
            return Release.of(version);
        } catch (InputException e) {
            throw new InputException(e.getMessage() + ". That version is " + origin + "; choose one with --ompi");
        }
    }

    private static List<Release> announce(List<Release> releases, String origin, Consumer<String> notes) {
        String last = releases.size() == 1 ? "" : " to " + releases.getLast();
        notes.accept(
                "modelling Open MPI " + releases.getFirst() + last + " (" + origin + "); choose another with --ompi");
        return releases;
    }
}
