package org.collsim.mca.source;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/**
 * A file for mpirun's {@code --tune}. Up to 4.1 the library reads it as a parameter file; from 5.0 mpirun cuts it at
 * spaces, and refuses much that was fine before.
 *
 * @param option which {@code --tune} names it, from 0
 */
public record TuneFile(String name, String text, int option) {

    /** The settings that take effect. What {@code -x} gives has the source {@code COMMAND_LINE} where it beats that. */
    static List<Setting> settings(List<TuneFile> files, Release release, List<Caveat> caveats) {
        List<Setting> plain = new ArrayList<>();
        List<Setting> exported = new ArrayList<>();
        boolean strict = release.has(SelectionTrait.PRRTE_LAUNCHER);
        for (TuneFile file : files) {
            if (!strict && file.option != files.getLast().option) {
                caveats.add(Caveat.of(
                        CaveatKind.INEFFECTIVE,
                        file.name,
                        1,
                        "up to 4.1 only the last --tune counts, so this file is not read",
                        "give all files to one --tune, with commas between them"));
                continue;
            }
            for (Setting setting : strict ? file.asMpirunReads(caveats) : file.asTheLibraryReads(caveats)) {
                (setting.source() == Source.TUNE_FILE ? plain : exported).add(setting);
            }
        }
        if (strict) {
            refuseRepeats(plain, false, caveats);
            refuseRepeats(exported, false, caveats);
            Set<String> names = exported.stream().map(Setting::name).collect(toSet());
            plain.removeIf(setting -> names.contains(setting.name()));
        }
        exported.forEach(setting -> plain.add(setting.from(strict ? Source.TUNE_FILE : Source.COMMAND_LINE)));
        return plain;
    }

    static void refuseRepeats(List<Setting> settings, boolean evenIfEqual, List<Caveat> caveats) {
        Map<String, Setting> first = new HashMap<>();
        for (Setting setting : settings) {
            Setting earlier = first.putIfAbsent(setting.name(), setting);
            if (earlier != null
                    && !(earlier.name() + earlier.value() + setting.value()).contains(Setting.UNKNOWN)
                    && (evenIfEqual || !earlier.value().equals(setting.value()))) {
                caveats.add(Caveat.of(
                        CaveatKind.REFUSED,
                        setting,
                        "mpirun refuses to launch: " + setting.name() + " is given twice, first as " + earlier.value()
                                + " at " + earlier.place(),
                        "remove one of the two"));
            }
        }
    }

    private List<Setting> asTheLibraryReads(List<Caveat> caveats) {
        ParameterFile file = new AssignmentReader(name, Source.TUNE_FILE, true).read(text);
        caveats.addAll(file.caveats());
        return file.settings();
    }

    private List<Setting> asMpirunReads(List<Caveat> caveats) {
        List<Setting> settings = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            boolean cut = number == lines.size() && !text.endsWith("\n") && !line.isBlank();
            int before = settings.size();
            String fault = read(cut ? line.substring(0, line.length() - 1) : line, number, settings);
            if (!fault.isEmpty()) {
                caveats.add(Caveat.of(
                        CaveatKind.REFUSED,
                        name,
                        number,
                        "from 5.0 mpirun refuses to launch with this file: it cannot parse '" + fault + "'",
                        cut
                                ? "end the last line, and write name=value with no spaces"
                                : "write name=value with no spaces, or --mca name value with two dashes"));
                return asTheLibraryReads(new ArrayList<>());
            }
            if (cut && settings.size() > before && !line.contains(" #") && !line.endsWith(" ")) {
                caveats.add(Caveat.of(
                        CaveatKind.INEFFECTIVE,
                        name,
                        number,
                        "from 5.0 mpirun loses the last character of a line that is not ended",
                        "end the last line"));
            } else if (line.split("#", 2)[0].stripTrailing().matches(" .*|.*  .*")) {
                caveats.add(Caveat.of(
                        CaveatKind.INEFFECTIVE,
                        name,
                        number,
                        "from 5.0 mpirun reads a line only up to a leading or a doubled space",
                        "remove the spaces"));
            }
        }
        return settings;
    }

    /** Returns the word that cannot be parsed, or an empty text. */
    private String read(String line, int number, List<Setting> settings) {
        String[] words = line.stripTrailing().split(" ", -1);
        for (int i = 0; i < words.length && !words[i].isEmpty() && !words[i].startsWith("#"); i++) {
            if (words[i].equals("--mca") && i + 2 < words.length) {
                settings.add(new Setting(
                        words[i + 1], words[i + 2].replaceAll("^\"|\"$", ""), Source.TUNE_FILE, name, number));
                i += 2;
                continue;
            }
            boolean exports = words[i].equals("-x") && i + 1 < words.length;
            i += exports ? 1 : 0;
            String[] parts = words[i].split("=", 2);
            if (parts.length < 2 && !exports) {
                return words[i];
            }
            String parameter = Parameters.nameIn(parts[0]);
            if (parts.length == 2 && (!exports || !parameter.equals(parts[0]))) {
                settings.add(new Setting(
                        parameter, parts[1], exports ? Source.ENVIRONMENT : Source.TUNE_FILE, name, number));
            }
        }
        return "";
    }
}
