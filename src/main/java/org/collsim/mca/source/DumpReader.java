package org.collsim.mca.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;

/** Reads pasted output of {@code mpi_show_mca_params} and {@code ompi_info}, also when a mail wrapped or quoted it. */
final class DumpReader {
    /** mpi_show_mca_params: a record runs from one {@code [host:pid]} to its source in brackets. */
    private static final Pattern SHOWN =
            Pattern.compile("\\[[\\w.-]{1,255}+:\\d++\\]\\s++(\\w++)=([^\\[]{0,4096}?)\\s++"
                    + "\\((default|environment|command\\s++line|API|override|file|set)[\\s)]");

    private static final Pattern INFO =
            Pattern.compile("(?:parameter|informational)\\s++\"(\\w++)\"\\s++\\(current\\s++"
                    + "value:\\s++(?:\"([^\"]*+)\"|<([^>]*+)>),\\s++data\\s++source:\\s++(\\w++)");

    private static final Pattern PARSABLE = Pattern.compile(
            "mca:\\w++:\\w++:param:(\\w++):value:(.*+)(?:\\s++mca:\\w++:\\w++:param:\\1:(?:data_)?source:(\\w++))?");

    private static final List<Pattern> VERSIONS = List.of(
            Pattern.compile("(?:ompi:version:full:|Open MPI: |\\AOpen MPI v)(\\d\\S*+)"),
            Pattern.compile("MCA coll: \\w++\\s++\\(MCA[^)]{0,80}Component\\s++v(\\d[^)\\s]*+)"),
            Pattern.compile("mca:coll:\\w++:version:\"?component:(\\d[\\w.]*+)"));

    private static final Pattern COMPONENT =
            Pattern.compile("(?:MCA |mca:)(coll|btl|pml): ?(\\w++)(?:\\s++\\(MCA\\s|:version:)");

    private static final Pattern QUOTE_MARKS = Pattern.compile("(?m)^(?:> ?)++");

    private final String name;
    private final String text;
    private final List<Setting> settings = new ArrayList<>();

    DumpReader(String name, String pasted) {
        this.name = name;
        text = QUOTE_MARKS
                .matcher(pasted.replace('\u00a0', ' ').replace("\r\n", "\n").replace('\r', '\n'))
                .replaceAll("");
    }

    /** Empty if the text is not a dump. */
    Optional<ParameterFile> read() {
        addAll(SHOWN, match -> match.group(2));
        // Open MPI 1.3 and 1.4 put the value in angle brackets, and show an empty one as <none>.
        addAll(
                INFO,
                match ->
                        match.group(2) != null ? match.group(2) : match.group(3).equals("none") ? "" : match.group(3));
        addAll(PARSABLE, match -> StringUtils.unwrap(match.group(2).strip(), '"'));
        Optional<String> version = version();
        addComponents();
        boolean onlyVersion = version.isPresent() && (text.contains("Configure command line") || !text.contains("="));
        return settings.isEmpty() && !onlyVersion
                ? Optional.empty()
                : Optional.of(new ParameterFile(name, List.copyOf(settings), version, 0, List.of()));
    }

    private void addComponents() {
        Map<String, Set<String>> built = new TreeMap<>();
        for (Matcher match = COMPONENT.matcher(text); match.find(); ) {
            built.computeIfAbsent(match.group(1), key -> new TreeSet<>()).add(match.group(2));
        }
        if (built.getOrDefault("coll", Set.of()).contains("hcoll")) {
            settings.addFirst(Setting.of("coll_hcoll_enable", "1", Source.DEFAULT));
        }
        // Every build has these, so a list without them is an excerpt.
        Map<String, List<String>> always =
                Map.of("coll", List.of("basic", "self"), "btl", List.of("self", "tcp"), "pml", List.of("ob1", "cm"));
        built.forEach((framework, names) -> {
            if (names.containsAll(always.getOrDefault(framework, List.of()))) {
                settings.add(Setting.ofBuilt(framework, List.copyOf(names)));
            }
        });
    }

    /** Adds a setting for each match. The pattern's first group is the name, and its last group the source. */
    private void addAll(Pattern pattern, Function<Matcher, String> value) {
        int line = 1;
        int counted = 0;
        for (Matcher match = pattern.matcher(text); match.find(); ) {
            for (; counted < match.start(1); counted++) {
                line += text.charAt(counted) == '\n' ? 1 : 0;
            }
            Source source = "default".equals(match.group(match.groupCount())) ? Source.DEFAULT : Source.DUMP;
            settings.add(new Setting(
                    match.group(1), value.apply(match).replace('\n', ' ').strip(), source, name, line));
        }
    }

    private Optional<String> version() {
        for (Pattern pattern : VERSIONS) {
            Matcher match = pattern.matcher(text);
            if (match.find()) {
                return Optional.of(match.group(1));
            }
        }
        // mpi_show_mca_params names no version, but from 5.0 the shared-memory transport shows its own.
        List<String> parts = Stream.of("major", "minor", "release")
                .flatMap(part -> settings.stream()
                        .filter(setting -> setting.name().equals("btl_vader_" + part + "_version"))
                        .limit(1))
                .map(Setting::value)
                .toList();
        return parts.size() == 3 ? Optional.of(String.join(".", parts)) : Optional.empty();
    }
}
