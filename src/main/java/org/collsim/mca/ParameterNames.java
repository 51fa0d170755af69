package org.collsim.mca;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.text.Words;
import org.collsim.mca.Setting.Source;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;
import org.collsim.release.trait.HanTrait;

/** The {@code coll_*} parameters that a release has. */
public final class ParameterNames {
    /** After {@code coll_}; a name that ends in ? is a boolean, one in $ a text, and any other a number. */
    private static final List<String> OTHERS = List.of(
            "- base_verbose$ self_priority inter_priority inter_verbose sync_priority sync_barrier_before sync_barrier_after",
            "-5.0 sm_priority sm_control_size sm_fragment_size sm_comm_in_use_flags sm_comm_num_segments sm_tree_degree"
                    + " sm_info_num_procs sm_shared_mem_used_data cuda_priority cuda_disable_cuda_coll",
            "3.1-5.0 hcoll_priority hcoll_verbose hcoll_enable hcoll_np hcoll_datatype_fallback hcoll_dts",
            "4.1.4- ucc_priority ucc_verbose ucc_enable ucc_np ucc_cls$ ucc_cts$",
            "4.1- adapt_priority adapt_verbose adapt_context_free_list_min adapt_context_free_list_max"
                    + " adapt_context_free_list_inc adapt_inbuf_free_list_min adapt_inbuf_free_list_max adapt_inbuf_free_list_inc",
            "4.1- han_priority han_reproducible? han_use_dynamic_file_rules? han_dynamic_rules_filename$"
                    + " han_dump_dynamic_rules? han_max_dynamic_errors han_bcast_segsize han_reduce_segsize han_allreduce_segsize",
            "5.0- han_verbose ftagree_priority ftagree_agreement ftagree_era_topology ftagree_era_rebuild",
            "6.0- han_alltoall_pstages han_alltoall_lower_module$ han_alltoallv_lower_module$ han_alltoallv_smsc_avg_send_limit"
                    + " han_alltoallv_smsc_noncontig_limit$ han_packbuf_bytes han_packbuf_max_count han_use_persist_buffers?"
                    + " han_fragment_size han_large_fragment_size");

    private static final List<String> OF_ADAPT =
            List.of("algorithm", "segment_size", "max_send_requests", "max_recv_requests", "synchronous_send?");

    /** The collectives for which han has a parameter for each level. */
    private static final List<String> OF_HAN = List.of(
            "4.1- allgather allgatherv allreduce barrier bcast gather reduce scatter",
            "6.0- alltoall alltoallv gatherv scatterv");

    /** Components whose parameters are not listed here. */
    private static final String UNLISTED =
            "coll_(acoll|xhc|accelerator|portals4|fca|hierarch|monitoring|ucg|ucx|base)_.*";

    /** What kind of value a parameter takes. */
    public enum ValueKind {
        NUMBER,
        BOOLEAN,
        TEXT
    }

    private final Parameters parameters;
    private final Map<String, ValueKind> kinds = new LinkedHashMap<>();
    private final Map<String, List<String>> enumerators = new HashMap<>();

    /** The names whose defaults an install or a dump shows. */
    private final Set<String> shown;

    public ParameterNames(Parameters parameters) {
        this.parameters = parameters;
        shown = parameters.settings().stream()
                .filter(setting -> setting.source() == Source.DEFAULT)
                .map(Setting::name)
                .collect(toSet());
        Release release = parameters.release();
        TunedParameters.names(release).forEach(this::add);
        NbcBasicParameters.names(release).forEach(this::add);
        wordsOf(release, OTHERS).forEach(word -> add("coll_" + word));
        add(TunedParameters.USE_DYNAMIC_RULES + "?");
        add(TunedParameters.RULES_FILENAME + "$");
        kinds.replace(NbcBasicParameters.SKIP_DT_DECISION, ValueKind.BOOLEAN);
        for (Collective collective : Collective.values()) {
            enumerators.put(
                    TunedParameters.algorithmName(collective), TunedParameters.enumerators(release, collective));
            enumerators.put(
                    NbcBasicParameters.algorithmName(collective), NbcBasicParameters.enumerators(release, collective));
        }
        for (String collective : wordsOf(release, OF_HAN)) {
            addOfHan(release, collective);
            if (collective.matches("bcast|reduce")) {
                OF_ADAPT.forEach(word -> add("coll_adapt_" + collective + "_" + word));
            }
        }
    }

    private void addOfHan(Release release, String collective) {
        for (HanLevel level : HanLevel.values()) {
            add(HanParameters.PREFIX + collective + "_dynamic_" + level + "_module");
        }
        List<String> algorithms = HanAlgorithm.enumerators(release, collective);
        if (release.has(HanTrait.NAMES_ALGORITHMS) && algorithms.size() > 1) {
            String name = HanParameters.PREFIX + "use_" + collective + "_algorithm";
            add(name);
            enumerators.put(name, algorithms);
        }
        if (!collective.matches("allgatherv|barrier|alltoallv?")) {
            String kind = release.has(HanTrait.NAMES_ALGORITHMS) ? "$" : "";
            add(HanParameters.PREFIX + collective + "_up_module" + kind);
            add(HanParameters.PREFIX + collective + "_low_module" + kind);
            if (!collective.endsWith("v")) {
                add(HanParameters.PREFIX + "use_simple_" + collective + "?");
            }
        }
    }

    private void add(String marked) {
        ValueKind kind =
                marked.endsWith("?") ? ValueKind.BOOLEAN : marked.endsWith("$") ? ValueKind.TEXT : ValueKind.NUMBER;
        kinds.put(StringUtils.stripEnd(marked, "?$"), kind);
    }

    /** Also true for what an install or a dump shows, and for a component whose parameters are not known. */
    public boolean has(String name) {
        if (kinds.containsKey(name) || name.equals("coll")) {
            return true;
        }
        String component = name.replaceFirst("^coll_([^_]*)_.*", "$1");
        boolean ofVendor = parameters.built("coll").orElse(List.of()).contains(component)
                && kinds.keySet().stream().noneMatch(known -> known.startsWith("coll_" + component + "_"));
        return ofVendor || name.matches(UNLISTED) || shown.contains(name);
    }

    public ValueKind kind(String name) {
        return kinds.getOrDefault(name, ValueKind.TEXT);
    }

    /** The names of a parameter's values by id, if it has such. */
    public List<String> enumerators(String name) {
        return enumerators.getOrDefault(name, List.of());
    }

    /** What was probably meant by a name that the release lacks. */
    public String hint(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace('-', '_').replaceFirst("^(ompi_)?(mca_)?", "");
        return Release.all().stream()
                .filter(other -> new ParameterNames(Parameters.none(other)).kinds.containsKey(name))
                .findFirst()
                .map(other -> "Open MPI " + other + " has it")
                .or(() -> Words.closest(plain, kinds.keySet())
                        .or(() -> withAllWords(plain))
                        .map(best -> "did you mean " + best + "?"))
                .orElse("'ompi_info --param coll all --level 9' lists the names");
    }

    /** The shortest name in which the words occur in their order, as when one was left out or cut short. */
    private Optional<String> withAllWords(String name) {
        List<String> words =
                List.of(name.replaceAll("seg(ment)?size", "seg_size").split("_", -1));
        return kinds.keySet().stream()
                .filter(known -> {
                    int at = 0;
                    for (int i = 0; i < words.size() && at >= 0; i++) {
                        at = known.indexOf(words.get(i).replace("segment", "seg"), at);
                    }
                    return at >= 0;
                })
                .min(comparingInt(String::length));
    }

    /** Of rows that start with a range of versions, the other words of those that hold for a release. */
    public static List<String> wordsOf(Release release, List<String> rows) {
        return rows.stream()
                .map(row -> row.split(" ", -1))
                .filter(words -> release.has(Versions.of(words[0])))
                .flatMap(words -> Stream.of(words).skip(1))
                .toList();
    }
}
