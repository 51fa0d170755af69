package org.collsim.mca;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.Strings;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** All the MCA settings of a job, and which of them a release would use. Immutable. */
public final class Parameters {
    /** An environment variable sets the parameter whose name follows this. */
    public static final String ENVIRONMENT_PREFIX = "OMPI_MCA_";

    private final Release release;
    private final List<Setting> settings;
    private final Map<String, Setting> winners = new HashMap<>();

    private Parameters(Release release, List<Setting> settings) {
        this.release = release;
        // Within one source, the long form of a name wins.
        List<Setting> ordered = new ArrayList<>();
        List<Setting> longForms = new ArrayList<>();
        for (Setting setting : settings) {
            Setting plain = setting.withShortName();
            (plain.name().equals(setting.name()) ? ordered : longForms).add(plain);
        }
        ordered.addAll(longForms);
        this.settings = List.copyOf(ordered);
        for (Setting setting : ordered) {
            winners.merge(setting.name(), setting, (rival, later) -> beats(later, rival) ? later : rival);
        }
    }

    /** Of two settings from the same kind of source the later wins, except that the first tune file does. */
    public static Parameters of(Release release, List<Setting> settings) {
        return new Parameters(release, settings);
    }

    public static Parameters none(Release release) {
        return of(release, List.of());
    }

    /** The parameter that an {@code OMPI_MCA_*} variable sets. Any other name is returned as it is. */
    public static String nameIn(String variable) {
        return Strings.CS.removeStart(variable, ENVIRONMENT_PREFIX);
    }

    /** The {@code OMPI_MCA_*} variables of an environment. */
    public static List<Setting> fromEnvironment(Map<String, String> environment) {
        return environment.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith(ENVIRONMENT_PREFIX))
                .sorted(Map.Entry.comparingByKey())
                .map(variable -> Setting.of(nameIn(variable.getKey()), variable.getValue(), Source.ENVIRONMENT))
                .toList();
    }

    /** These parameters and one more, as {@code --mca name value} would add it. */
    public Parameters with(String name, String value) {
        return with(List.of(Setting.of(name, value, Source.COMMAND_LINE)));
    }

    public Parameters with(List<Setting> more) {
        List<Setting> all = new ArrayList<>(settings);
        all.addAll(more);
        return of(release, all);
    }

    public Release release() {
        return release;
    }

    /** Every setting, those that lose too. */
    public List<Setting> settings() {
        return settings;
    }

    /** The settings in force that a person chose. */
    public List<Setting> chosen() {
        return settings.stream()
                .filter(setting -> setting.isChosen() && setting.equals(winners.get(setting.name())))
                .distinct()
                .toList();
    }

    /** The components of a framework, such as {@code coll}, if an install or a dump has told which were built. */
    public Optional<List<String>> built(String framework) {
        return find(Setting.builtName(framework))
                .map(setting -> List.of(setting.value().split(",", -1)));
    }

    /** The setting that wins for a name. */
    public Optional<Setting> find(String name) {
        return Optional.ofNullable(winners.get(name));
    }

    /** The winning value as written, or an empty text. */
    public String text(String name) {
        Setting setting = winners.get(name);
        return setting == null ? "" : setting.value();
    }

    /** An {@code int} parameter; a rejected value leaves the default. */
    public int integer(String name, int defaultValue) {
        Setting setting = winners.get(name);
        return setting == null
                ? defaultValue
                : (int) ValueSyntax.integer(release, setting.value()).orElse(defaultValue);
    }

    /** A {@code size_t} parameter. */
    public long size(String name, long defaultValue) {
        Setting setting = winners.get(name);
        return setting == null ? defaultValue : ValueSyntax.size(release, setting.value());
    }

    /** A boolean parameter that is off by default. */
    public boolean flag(String name) {
        return flag(name, false);
    }

    /** A boolean parameter; a rejected value leaves the default. */
    boolean flag(String name, boolean defaultValue) {
        Setting setting = winners.get(name);
        return setting == null
                ? defaultValue
                : ValueSyntax.flag(release, setting.value()).orElse(defaultValue ? 1 : 0) != 0;
    }

    private boolean beats(Setting later, Setting earlier) {
        if (later.source() == Source.TUNE_FILE && earlier.source() == Source.TUNE_FILE) {
            return later.file().equals(earlier.file());
        }
        return precedence(later) >= precedence(earlier);
    }

    private int precedence(Setting setting) {
        boolean demoted = setting.source() == Source.TUNE_FILE && release.has(SelectionTrait.PRRTE_LAUNCHER);
        return demoted
                ? 2 * Source.USER_FILE.ordinal() - 1
                : 2 * setting.source().ordinal();
    }
}
