package org.collsim.check;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** Every kind of finding, with the help that {@code check --explain}, SARIF and the manual all show. */
public enum Code {
    DYNAMIC_RULES_OFF(
            "The rule file or a forced algorithm is ignored, because dynamic rules are off.",
            "Tuned looks at neither unless coll_tuned_use_dynamic_rules is true, and says nothing. Set it to 1."
                    + " Han's file needs coll_han_use_dynamic_file_rules."),
    FILE_DROPPED(
            "Open MPI gives up on the file and runs without it.",
            "It does so, silently, if the file cannot be opened or ends early, if a value is negative, or if a collective"
                    + " id does not exist. Files of other kinds (han's, UTF-16, an invented format) end here too."),
    FIRST_RULE_NOT_ZERO(
            "A block's first rule is not for size 0, which drops the whole file.",
            "Start the block with '0 0 0 0', which leaves the smaller sizes to the default, and count that rule."),
    TOKEN_SHIFT(
            "Numbers are gained or lost, so all later ones are misread.",
            "A classic file is a flat stream of numbers, steered by its counts. A wrong count, a decimal point, a fifth"
                    + " column without the header or a digit outside a # comment moves everything after it."),
    RULES_INERT(
            "The file loads, but none of its rules takes effect.",
            "Every rule that names an algorithm is misread, never read, or out of every call's reach. A file that asks for"
                    + " the default everywhere is not reported."),
    VERSION_HEADER_UNSUPPORTED(
            "The version header drops the file.",
            "Only 4.1.8, 5.0.7 and later know rule-file-version-N, and only as the file's first bytes. Anywhere else its"
                    + " tail is read as a negative count."),
    JSON_ON_OLD_RELEASE(
            "A JSON file is given to a release before 6.0.",
            "The classic reader picks out its digits, and nearly always drops it. Use 'collsim convert'."),
    JSON_READER_CRASH(
            "The JSON reader crashes in MPI_Init.",
            "Its error path frees memory twice once a block has been read, so an unknown collective or a block without"
                    + " rules crashes it. So do rules that are an object, and an algorithm for a collective tuned lacks."),
    HAN_READER_CRASH(
            "Han's file crashes MPI_Init.",
            "An @algorithm under a collective that han does not take is looked up in a null pointer. Remove the section."),
    HAN_TEXT_IGNORED(
            "Han's reader passes over text that looks as if it counted.",
            "An algorithm counts only after 'han @', and from 5.0. A list in brackets is read and never used. Where a name"
                    + " comes next, a stray word is taken for it, which drops the file."),
    HAN_RULE_UNUSED(
            "Han never consults that section or level of its file.",
            "It takes seven collectives, and from 6.0 eleven. From 5.0, intra_node and inter_node serve the sub-calls of"
                    + " allgather, barrier and the simple algorithms but reduce's, by the sub-call's own collective."),
    HAN_COMPONENT_CANNOT_SERVE(
            "A rule in han's file names a component that cannot take the call.",
            "It is absent, lacks the collective, or works within a node only; or it is han, below the top level. The"
                    + " component below han, normally tuned, gets the call."),
    STARTUP_FAILS(
            "The coll, btl or pml settings stop MPI_Init.",
            "A list may name only components that exist, may have a ^ only at its start, and must leave a way to every"
                    + " rank and a provider of every collective."),
    LAUNCH_REFUSED(
            "mpirun refuses to launch the job.",
            "It takes each --mca name once. From 5.0 a tune file holds one name=value, --mca or -x a line, with no spaces"
                    + " around = and no comment after it, and no name may get two values."),
    TUNED_NOT_SELECTED(
            "Another component serves the collective, so tuned's settings are never consulted.",
            "The coll list leaves tuned out, or another component has a higher priority."),
    HAN_TAKES_OVER(
            "Across nodes, han serves the collective, and tuned sees only its pieces.",
            "From 5.0, han outranks tuned on a communicator that spans nodes. Rules then see a sub-communicator's size"
                    + " and a piece's bytes. It is reported when --ppn is given; '--mca coll ^han' restores control."),
    UNINITIALISED_RULE_POINTER(
            "Tuned follows an uninitialised pointer, and may crash, abort or hang.",
            "In 1.3.4 to 1.4.2 this happens whenever dynamic rules are on and no file loaded. 1.4.3 fixes it."),
    ALGORITHM_OUT_OF_RANGE(
            "The release has no algorithm of that id, so the call aborts.",
            "The file loads, and a call that meets the rule returns MPI_ERR_ARG. The id often comes from a newer release"
                    + " or a fork."),
    TWO_PROC_WRONG_SIZE(
            "A two_proc algorithm is reached on more than 2 ranks.",
            "A block serves every size up to the next block's, so one for 2 ranks also serves 3 unless a block for 3"
                    + " follows. The call aborts, or before 2.0.1 hangs or goes wrong."),
    RADIX_BELOW_TWO(
            "A k-nomial algorithm gets a radix below 2, and loops for ever.",
            "Bcast 7 reads coll_tuned_bcast_algorithm_knomial_radix. In 6.0, allgather 2 and reduce 8 take the fanout"
                    + " column, where older files say 0."),
    EMPTY_TYPE_CRASH(
            "A datatype of size 0 crashes the algorithm.",
            "Bcast 4, and scatter 2 in 4.0.0 to 4.0.5 and 4.1.0, divide by the type's size. Such a call has size 0, so let the rule start at 1."),
    ALGORITHM_FAULT(
            "The release's algorithm has a bug with these arguments.",
            "The default does not lead these calls to it. The finding names the release that mends it."),
    NON_COMMUTATIVE_UNSAFE(
            "A reduction with a non-commutative operation gives a wrong result, with no error.",
            "Allreduce 4 and 5, reduce 2 to 5 and reduce_scatter 2 and 3 reorder contributions. The fixed decisions avoid"
                    + " them for such operations, but a rule or a forced algorithm does not. All predefined operations"
                    + " commute; --assume commutative says that yours do."),
    RANK_DISAGREEMENT(
            "Ranks that pass different legal arguments select or segment differently, and the call fails.",
            "Each rank decides alone, partly from arguments that MPI tells it to ignore: scatter's send count on other"
                    + " ranks, or gather's with MPI_IN_PLACE. Segments are counted in each rank's own datatype."
                    + " --assume same-arguments says that your programs make no such calls."),
    NULL_TYPE_READ(
            "The lookup crashes on a C null pointer for a datatype that MPI ignores.",
            "Under any block, even one of algorithm 0, allgather, allgatherv, alltoall, gather and scatter read the send"
                    + " type's size. C programs often pass 0 for it with MPI_IN_PLACE; MPI_DATATYPE_NULL is harmless."
                    + " --assume valid-types says that yours never do."),
    SEND_ARGUMENTS_MISUSED(
            "The algorithm fails with MPI_IN_PLACE, or if the send and receive types differ.",
            "Sparbit, and 6.0's direct-messaging, size their messages by the send count even where it is ignored."
                    + " --assume same-arguments says that your programs make no such calls."),
    NESTED_COLLECTIVE_RULE(
            "A failing rule also breaks another collective, whose algorithm calls this one.",
            "Allreduce 2 calls reduce and bcast, for example, and each is selected afresh. Mend the inner rule."),
    HAN_SUB_CALL_FAILS(
            "Across nodes, a failing rule is met by a call that han makes, and han drops the error.",
            "Tuned's settings apply to han's calls within a node and across nodes, by their own ranks and bytes. Han"
                    + " mostly ignores what they return, so the result is wrong and the call succeeds. Mend the inner rule."),
    HAN_SET_UP_FAILS(
            "Across nodes, a failing rule is met while han sets a communicator up.",
            "The first call on a communicator makes small allreduces, allgathers and bcasts, and checks few of their"
                    + " errors. Any collective of han's then crashes, hangs or goes wrong. Mend the inner rule."),
    HAN_MODULE_CRASH(
            "A setting that picks a module for han crashes the call.",
            "coll_han_*_low_module and _up_module take 0 or 1; a component's name is an index past the end. In 4.1,"
                    + " allreduce cannot be handed to another component, by parameter or by file."),
    GPU_CALL_BROKEN(
            "A setting breaks a call on GPU buffers that works without it.",
            "A reduction runs on the CPU, so coll/cuda (coll/accelerator in 6.0) first copies its buffers to the host. It"
                    + " cannot if the coll list leaves it out, or if another component has a priority above its 78."),
    GPU_CALL_UNSUPPORTED(
            "Some calls on GPU buffers crash even with no settings.",
            "Nothing copies the buffers of a non-blocking reduction to the host, and up to 5.0.10 too little is copied for"
                    + " reduce_scatter_block in place. This is a note, and an error if a profile may hold such a call. It comes from the source code, and was not tested on a GPU."),
    OUTCOME_UNKNOWN(
            "The settings lead calls to something that collsim does not model.",
            "That is adapt, sm, xhc, acoll, hcoll, UCC, and what 6.0 adds to han. The check says nothing about those"
                    + " calls: try them on a real job."),
    FORCED_VERSUS_FILE(
            "A collective has both rules and a forced algorithm, and one of them loses.",
            "Up to 4.1 a matching rule wins; from 5.0 the forced algorithm does. Keep one of the two."),
    MESSAGE_SIZE_MEANING(
            "A threshold is compared with another size than it seems to be.",
            "Allgather, alltoall, gather, scatter and the reduce_scatters look up the bytes of all ranks together, not the"
                    + " size per rank that benchmarks print. Multiply by the block's number of ranks."),
    SIZE_NEVER_VARIES(
            "A threshold is compared with a size that does not follow the message.",
            "Barrier and alltoallv always look up 0. Scan, exscan, and up to 4.0 gather and scatter, look up type size"
                    + " times ranks, without the count."),
    IN_PLACE_SIZE_ZERO(
            "With MPI_IN_PLACE, the first rule applies whatever the size.",
            "Allgather and allgatherv look up their send arguments, which such a call usually passes as 0 and"
                    + " MPI_DATATYPE_NULL."),
    SIZE_SUFFIX_OR_OCTAL(
            "A number gets another value than it seems to have.",
            "A suffix is skipped, so 4k is 4. A leading 0 means octal, so 010 is 8."),
    INTEGER_TRUNCATION(
            "A value or a product is cut to 32 bits.",
            "Only a rule's message size keeps 64 bits, and before 1.5.5 not even that. Count times ranks wraps in the"
                    + " lookup of gather, scatter and the reduce_scatters, and inside many algorithms."),
    TRAILING_RULES_UNREAD(
            "The reader stops before the end of the file.",
            "Nothing after the last counted rule is read, so a count that is too low loses rules silently."),
    UNSORTED_OR_REPEATED_ENTRY(
            "An entry is out of order or repeated, so it or another never applies.",
            "Blocks and rules are searched in file order, and nothing checks that they ascend. Of two sections for one"
                    + " collective, the later replaces the earlier."),
    FIRST_BLOCK_CATCHES_SMALLER(
            "The first block also serves all smaller communicators.",
            "If no block's size is low enough, the first is used anyway. Put a block for 2 ranks, with the one rule"
                    + " '0 0 0 0', before it."),
    CLASSIC_BLOCKS_SHIFTED(
            "In 6.0, each classic block serves the sizes below its own instead of those above.",
            "Blocks of 4, 16 and 64 serve 2-3, 4-15 and 16 up. 'collsim convert' writes a file that selects as before."),
    EMPTY_BLOCK_SHADOWS(
            "A block without rules hides the block before it.",
            "Its communicators get the default, not the lower block's rules. That may well be meant."),
    COLLECTIVE_NOT_TUNED(
            "The release never consults rules for that collective.",
            "Gatherv, scatterv, alltoallw and the neighbourhood collectives have ids, but no algorithms in tuned. Nor do"
                    + " the scans and reduce_scatter_block before 4.0."),
    COLLECTIVE_ID_RENUMBERED(
            "An id means another collective than its comment says.",
            "Ids from 13 up changed in 3.0, when reduce_scatter_block was inserted."),
    RULES_WORLD_ONLY(
            "Rules apply to MPI_COMM_WORLD only.",
            "That is so up to 1.3.3, which also never consults them for alltoallv, gather and scatter."),
    ALGORITHM_FALLS_BACK(
            "The algorithm never runs at the sizes of its rule, because it turns to another.",
            "A ring needs an element for each rank, for example, and a segmented ring a segment size."),
    PARAMETER_UNUSED(
            "A column or a parameter has no effect.",
            "Few algorithms take a fanout or a segment size. A rule's are dropped with algorithm 0, and the parameters"
                    + " reach only a forced algorithm. The alltoall and scatter thresholds do nothing from 4.1."),
    PARAMETER_UNKNOWN("The release has no parameter of that name.", "Open MPI ignores a name that it does not know."),
    PARAMETER_VALUE_REJECTED(
            "Open MPI rejects or misreads a parameter's value.",
            "Booleans are lower case, and quotes, comments and a CR at the end of a line become part of the value."),
    PARAMETER_OVERRIDDEN(
            "Another source of the same parameter wins.",
            "From the top: the override file, --mca, the environment, tune files (from 5.0 below the user's file), the"
                    + " user's file and the system's."),
    CANNOT_TELL(
            "A job script leaves something open that only running it would show.",
            "Scripts are read, never run. A command's output, an argument, a file that is not here and shell syntax that collsim does not follow are unknown. To check a launch exactly, put 'collsim check -- COMMAND' before it in the script."),
    COMMENT_DISAGREES(
            "A comment or a suffix says something that Open MPI does not do.",
            "The numbers count. Mend whichever of the two is wrong."),
    JSON_COMM_MAX_INF(
            "A block with \"inf\" as comm_size_max never matches.",
            "The value is cut to 32 bits, which gives -1. Leave the key out."),
    JSON_UNKNOWN_KEY(
            "A key is ignored, and its default applies.",
            "The reader knows seg_size, for example, but not the segsize that Open MPI's own converter writes. Of a"
                    + " repeated key the first wins."),
    JSON_RULE_WITHOUT_ALG(
            "A rule without an algorithm hides the rules after it.",
            "It stays in the list with algorithm 0, so its sizes get the default."),
    JSON_BAD_ALG("A rule names an algorithm that does not exist, and is skipped.", "Names are those of ompi_info."),
    JSON_ONE_PER_NODE(
            "A one-per-node block never matches MPI_COMM_WORLD.",
            "It matches han's communicators across nodes and the communicators that a program creates. Use --created-comm to ask about those.");

    private final String summary;
    private final String details;

    Code(String summary, String details) {
        this.summary = summary;
        this.details = details;
    }

    /** The code of that name, in either letter case, with - or _. */
    public static Code parse(String name) {
        List<String> names = Arrays.stream(values()).map(Code::toString).toList();
        int index = names.indexOf(name.strip().toLowerCase(Locale.ROOT).replace('_', '-'));
        if (index < 0) {
            String hint = Words.suggestion(name, names);
            throw new InputException("there is no finding '" + name + "'"
                    + (hint.isEmpty() ? "; 'check --explain all' lists them" : hint));
        }
        return values()[index];
    }

    /** One sentence. */
    public String summary() {
        return summary;
    }

    /** The cause and the remedy. */
    public String details() {
        return details;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
