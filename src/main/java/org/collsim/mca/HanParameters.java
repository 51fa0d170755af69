package org.collsim.mca;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.GATHER;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.Buffering;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.mca.syntax.ComponentList;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/** The {@code coll_han_*} parameters: their names, and the values that han ends up with. */
public record HanParameters(Parameters parameters) {
    public static final String PREFIX = "coll_han_";
    public static final String USE_FILE = PREFIX + "use_dynamic_file_rules";
    public static final String RULES_FILENAME = PREFIX + "dynamic_rules_filename";
    public static final String REPRODUCIBLE = PREFIX + "reproducible";

    private static final List<Long> SEGMENT_BYTES = List.of(16L << 10, 64L << 10, 256L << 10, 1L << 20);

    /** The parameter that gives one level of a collective to a component, by its id in {@link HanLevel#modules}. */
    public static String moduleName(Collective collective, HanLevel level) {
        return PREFIX + collective + "_dynamic_" + level + "_module";
    }

    public static String algorithmName(Collective collective) {
        return PREFIX + "use_" + collective + "_algorithm";
    }

    public static String simpleName(Collective collective) {
        return PREFIX + "use_simple_" + collective;
    }

    public static String segmentName(Collective collective) {
        return PREFIX + collective + "_segsize";
    }

    /** {@code side} is {@code low} or {@code up}. */
    public static String sideName(Collective collective, String side) {
        return PREFIX + collective + "_" + side + "_module";
    }

    public boolean usesFile() {
        return parameters.flag(USE_FILE);
    }

    /** Whether ranks can map each other's memory: the parameters ask for XPMEM, or the build has it and they allow it. */
    public boolean hasXpmem() {
        ComponentList list = ComponentList.parse(parameters.text("smsc"));
        return list.allows("xpmem")
                && parameters.built("smsc").map(all -> all.contains("xpmem")).orElse(list.requests("xpmem"));
    }

    /** The component for a level; a name counts as 0, and an id out of range gives an empty text. */
    public String module(Collective collective, HanLevel level) {
        List<String> modules = HanLevel.modules(parameters.release());
        int id = parameters.integer(
                moduleName(collective, level),
                modules.indexOf(level == HanLevel.GLOBAL_COMMUNICATOR ? "han" : "tuned"));
        return id >= 0 && id < modules.size() ? modules.get(id) : "";
    }

    /** The id that somebody set, even if that is 0; empty if nobody did, or the value was rejected. */
    public OptionalLong algorithmId(Collective collective) {
        Release release = parameters.release();
        Setting setting = parameters
                .find(algorithmName(collective))
                .filter(Setting::isExplicit)
                .orElse(null);
        return setting == null || !release.has(HanTrait.NAMES_ALGORITHMS)
                ? OptionalLong.empty()
                : ValueSyntax.enumerator(
                        release, setting.value(), HanAlgorithm.enumerators(release, collective.toString()));
    }

    /** What runs where nothing names an algorithm. */
    public HanAlgorithm usual(Collective collective) {
        Release release = parameters.release();
        List<HanAlgorithm> known = HanAlgorithm.of(release, collective);
        boolean simple =
                parameters.flag(simpleName(collective), collective == GATHER && release.has(HanTrait.GATHERS_SIMPLY));
        return simple && known.contains(HanAlgorithm.SIMPLE) ? HanAlgorithm.SIMPLE : known.getFirst();
    }

    /** An algorithm with the parameters that it reads. */
    public HanChoice choice(Collective collective, HanAlgorithm algorithm) {
        return choice(collective, algorithm, false);
    }

    /** @param repeated whether the call repeats the one before it with the same buffers */
    public HanChoice choice(Collective collective, HanAlgorithm algorithm, boolean repeated) {
        long segmentBytes = Integer.toUnsignedLong(
                parameters.integer(segmentName(collective), (int) HanChoice.DEFAULT_SEGMENT_BYTES));
        boolean persistent = parameters.flag(PREFIX + "use_persist_buffers", true);
        return new HanChoice(
                collective,
                algorithm,
                segmentBytes,
                side(collective, "low"),
                side(collective, "up"),
                new Buffering(
                        parameters.integer(PREFIX + "fragment_size", (int) Buffering.USUAL.fragmentBytes()),
                        parameters.integer(PREFIX + "alltoall_pstages", 0),
                        parameters.integer(PREFIX + "packbuf_bytes", (int) Buffering.USUAL.packBytes()),
                        persistent,
                        repeated && persistent));
    }

    /** From 5.0 a component's name is taken too, but stands for its id among all of them. */
    private int side(Collective collective, String side) {
        String name = sideName(collective, side);
        int named = parameters.release().has(HanTrait.NAMES_ALGORITHMS)
                ? HanLevel.modules(parameters.release()).indexOf(parameters.text(name))
                : -1;
        return named >= 0 ? named : parameters.integer(name, 0);
    }

    /** The parameters with which han runs that choice, unless its file says otherwise. */
    public Map<String, String> forcing(HanChoice choice) {
        Collective collective = choice.collective();
        Map<String, String> values = new LinkedHashMap<>();
        if (parameters.release().has(HanTrait.NAMES_ALGORITHMS)) {
            values.put(algorithmName(collective), choice.algorithm().toString());
        } else if (collective != BARRIER) {
            values.put(simpleName(collective), choice.isSimple() ? "1" : "0");
        }
        if (HanChoice.isSegmented(collective, choice.algorithm())) {
            values.put(segmentName(collective), Long.toString(choice.segmentBytes()));
        }
        return values;
    }

    /** Han's algorithms that split a collective, with the segment sizes worth trying on messages up to that size. */
    public List<HanChoice> variants(Collective collective, long maxBytes) {
        List<HanChoice> choices = new ArrayList<>();
        for (HanAlgorithm algorithm : HanAlgorithm.of(parameters.release(), collective)) {
            HanChoice usual = choice(collective, algorithm);
            choices.add(usual);
            SEGMENT_BYTES.stream()
                    .filter(bytes -> Math.min(bytes, usual.segmentBytes()) < maxBytes && bytes < 4 * maxBytes)
                    .map(usual::withSegmentBytes)
                    .forEach(choices::add);
        }
        return choices.stream()
                .filter(choice -> choice.algorithm() != HanAlgorithm.REPRODUCIBLE)
                .distinct()
                .toList();
    }
}
