package org.collsim.select;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.syntax.ComponentList;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.outline.IgnoredFile;
import org.collsim.select.Components.Component;

/**
 * All that selection depends on, apart from the call: a release, MCA parameters, tuned's and han's rule files, and a layout.
 * Immutable; start with {@link #of(String)} and refine it with the {@code with} methods.
 */
public record Configuration(
        Parameters parameters, Optional<RuleFile> rules, Optional<HanFile> hanRules, Layout layout) {

    /** A release with nothing set, such as {@code "4.1.6"}, or {@code "5.0"} for the newest patch. */
    public static Configuration of(String version) {
        return of(Release.of(version));
    }

    public static Configuration of(Release release) {
        return of(Parameters.none(release));
    }

    /** These parameters; a rule file that they name is not opened. */
    public static Configuration of(Parameters parameters) {
        return new Configuration(parameters, Optional.empty(), Optional.empty(), Layout.UNKNOWN);
    }

    public Release release() {
        return parameters.release();
    }

    public TunedParameters tuned() {
        return new TunedParameters(parameters);
    }

    /** In one line, why a rule file or a forced algorithm has no effect, if that is so. */
    public Optional<String> whyIgnored() {
        Optional<String> ofHan = hanRules.flatMap(file -> han().usesFile()
                ? file.rejection().map(why -> dropped(file.text().name(), why))
                : Optional.of(file.text().name() + " is never read, because " + HanParameters.USE_FILE + " is off"));
        return Stream.concat(whyTunedIgnores().stream(), ofHan.stream())
                .reduce((first, second) -> first + "; " + second);
    }

    private Optional<String> whyTunedIgnores() {
        String off = " because " + TunedParameters.USE_DYNAMIC_RULES + " is off";
        if (rules.isEmpty()) {
            boolean forced = !tuned().useDynamicRules()
                    && Collective.ALL.stream().anyMatch(collective -> tuned().forcedId(collective) != 0);
            return forced ? Optional.of("forced algorithms are ignored," + off) : Optional.empty();
        }
        RuleFile file = rules.get();
        String name = file.text().name();
        if (!tuned().useDynamicRules()) {
            return Optional.of(name + " is never read," + off);
        }
        return file.rejection()
                .map(why -> dropped(name, why))
                .or(() -> IgnoredFile.reason(file).map(why -> name + ": " + why));
    }

    private String dropped(String name, Rejection why) {
        return "Open MPI " + release() + " drops " + name + " whole (" + why.message()
                + "); collsim check finds the cause";
    }

    public HanParameters han() {
        return new HanParameters(parameters);
    }

    /** Whether han comes before tuned on a communicator that spans nodes. */
    public boolean hanIsOn() {
        return new Components(this, Communicator.SAME).hanIsOn();
    }

    /** A collective's section in tuned's rule file, if there is one. */
    public Optional<Section> section(Collective collective) {
        return rules.flatMap(file -> file.section(collective));
    }

    /** Whether reading the rule file may write outside an allocation, so that any later call can crash. */
    boolean mayCorruptHeap() {
        return rules.isPresent()
                && !rules.get().loads()
                && rules.get().rejection().orElseThrow().crash() == Rejection.Crash.POSSIBLY
                && tuned().useDynamicRules();
    }

    /** Adds a parameter, as {@code --mca name value} does. */
    public Configuration with(String name, String value) {
        return withParameters(parameters.with(name, value));
    }

    /** Adds several, in order. */
    public Configuration with(Map<String, String> values) {
        return withParameters(parameters.with(values.entrySet().stream()
                .map(each -> Setting.of(each.getKey(), each.getValue(), Setting.Source.COMMAND_LINE))
                .toList()));
    }

    public Configuration withParameters(Parameters others) {
        if (!others.release().equals(release())) {
            throw new IllegalArgumentException("the parameters are for another release; use withRelease first");
        }
        return new Configuration(others, rules, hanRules, layout);
    }

    /** Reads a rule file and switches dynamic rules on, unless a parameter says otherwise. */
    public Configuration withRules(Path file) {
        return withRules(RuleText.read(file));
    }

    /** As {@link #withRules(Path)}, for text in memory. */
    public Configuration withRules(RuleText text) {
        return withRules(RuleFile.read(text, release()));
    }

    /** As {@link #withRules(Path)}, for a file that this release has already read. */
    public Configuration withRules(RuleFile file) {
        if (!file.release().equals(release())) {
            throw new IllegalArgumentException("the rule file was read for another release");
        }
        Setting gate = Setting.of(TunedParameters.USE_DYNAMIC_RULES, "1", Setting.Source.IMPLIED);
        return new Configuration(parameters.with(List.of(gate)), Optional.of(file), hanRules, layout);
    }

    /** Reads han's rule file and switches it on, unless a parameter says otherwise. */
    public Configuration withHanRules(Path file) {
        return withHanRules(RuleText.read(file));
    }

    /** As {@link #withHanRules(Path)}, for text in memory. */
    public Configuration withHanRules(RuleText text) {
        Setting gate = Setting.of(HanParameters.USE_FILE, "1", Setting.Source.IMPLIED);
        return new Configuration(
                parameters.with(List.of(gate)), rules, Optional.of(HanFile.read(text, release())), layout);
    }

    /** Opens the rule files that the parameters name, unless others are given. One that cannot be read counts as dropped. */
    public Configuration withNamedFiles() {
        Optional<RuleFile> ofTuned = rules.or(() -> named(
                TunedParameters.RULES_FILENAME,
                "--rules",
                text -> RuleFile.read(text, release()),
                (name, why) -> RuleFile.unreadable(name, release(), why)));
        Optional<HanFile> ofHan = hanRules.or(() -> named(
                HanParameters.RULES_FILENAME,
                "--han-rules",
                text -> HanFile.read(text, release()),
                (name, why) -> HanFile.unreadable(name, release(), why)));
        return new Configuration(parameters, ofTuned, ofHan, layout);
    }

    private <T> Optional<T> named(
            String parameter, String option, Function<RuleText, T> reader, BiFunction<String, String, T> unreadable) {
        return parameters
                .find(parameter)
                .filter(setting -> !setting.value().isEmpty())
                .map(setting -> {
                    String name = setting.value();
                    try {
                        return reader.apply(RuleText.of(name, InputFiles.bytes(Path.of(name))));
                    } catch (IOException | InvalidPathException e) {
                        if (setting.source() == Setting.Source.DUMP) {
                            // The job that made the dump may well have had the file, so "dropped" could be false.
                            throw new InputException(setting.place() + ": the dump names the rule file " + name
                                    + ", which cannot be read here; give a copy with " + option);
                        }
                        return unreadable.apply(
                                name, e instanceof IOException io ? InputException.reason(io) : "bad name");
                    }
                });
    }

    /** The same without the rule files, and without the switches that came with them. */
    public Configuration withoutRules() {
        List<Setting> kept = parameters.settings().stream()
                .filter(setting -> setting.source() != Setting.Source.IMPLIED)
                .toList();
        return new Configuration(Parameters.of(release(), kept), Optional.empty(), Optional.empty(), layout);
    }

    /** The layout of the calls that do not have their own. */
    public Configuration withLayout(Layout other) {
        return new Configuration(parameters, rules, hanRules, other);
    }

    /** The same, in which tuned gets the calls across nodes too. The rest of the user's coll list stays. */
    public Configuration withoutHan() {
        return hanIsOn()
                ? with("coll", ComponentList.parse(parameters.text("coll")).without("han"))
                : this;
    }

    /** The same, with hcoll and UCC switched off if they are on. */
    public Configuration withoutVendors() {
        Components components = new Components(this, Communicator.SAME);
        Configuration result = this;
        for (Component each : Component.values()) {
            if (each.isVendors() && components.isUsable(each)) {
                result = result.with(each.switchName(), "0");
            }
        }
        return result;
    }

    /** The same settings and the same bytes, as another release reads them. */
    public Configuration withRelease(Release other) {
        return new Configuration(
                Parameters.of(other, parameters.settings()),
                rules.map(file -> file.readBy(other)),
                hanRules.map(file -> file.readBy(other)),
                layout);
    }
}
