package org.collsim.check;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** Every kind of finding, with the help that {@code check --explain}, SARIF and the manual all show. */
public enum Code {
    DYNAMIC_RULES_OFF(
            "Dynamic rules are off, so the rule file or the forced algorithm is ignored.",
            "Tuned uses rule files and forced algorithms only if coll_tuned_use_dynamic_rules is 1, and it prints no warning otherwise. Han's file needs coll_han_use_dynamic_file_rules instead."),
    FILE_DROPPED(
            "Open MPI ignores the whole rule file.",
            "Without a warning, Open MPI drops a file that it cannot open, that ends early, that holds a negative value, or that names a collective id which does not exist. It also drops a file in another format, such as han's, or one saved as UTF-16."),
    FIRST_RULE_NOT_ZERO(
            "A block's first rule is not for size 0, which drops the whole file.",
            "Start the block with '0 0 0 0', which leaves the smaller sizes to the default, and count that rule."),
    TOKEN_SHIFT(
            "A number is missing or extra, so Open MPI misreads all that follow.",
            "Open MPI reads a classic file as a stream of numbers, and takes no notice of lines. A wrong count, a decimal point, a fifth column without the version header, or a digit outside a # comment shifts everything after it."),
    RULES_INERT(
            "The rule file loads, but none of its rules takes effect.",
            "Every rule that names an algorithm is misread, is never read, or matches no possible call. A file that asks for the default everywhere is not reported."),
    VERSION_HEADER_UNSUPPORTED(
            "The version header makes Open MPI ignore the file.",
            "Only 4.1.8, 5.0.7 and later releases know the header rule-file-version-N, and only as the very first bytes of the file. Otherwise they read its end as a negative count."),
    JSON_ON_OLD_RELEASE(
            "A JSON file is given to a release before 6.0.",
            "The classic reader picks out its digits, and nearly always drops it. Use 'collsim convert'."),
    JSON_READER_CRASH(
            "The JSON file crashes MPI_Init.",
            "After the first block, any error makes Open MPI's reader free memory twice. Such errors are an unknown collective, a block without rules, rules that are an object instead of a list, and an algorithm for a collective that tuned does not have."),
    HAN_READER_CRASH(
            "Han's file crashes MPI_Init.",
            "Open MPI follows a null pointer if the file names an @algorithm for a collective that han does not have. Remove that section."),
    HAN_TEXT_IGNORED(
            "Han skips some text in its file that looks like a setting.",
            "An algorithm takes effect only after 'han @', and only from 5.0 on. A list in brackets is read but never used. Where han expects a name, it takes any stray word for that name, and then drops the file."),
    HAN_RULE_UNUSED(
            "Han never consults that section or level of its file.",
            "Han serves seven collectives, and eleven from 6.0 on. From 5.0, the levels intra_node and inter_node apply only to the sub-calls of allgather, of barrier, and of the simple algorithms other than reduce's. They are looked up under the sub-call's collective."),
    HAN_COMPONENT_CANNOT_SERVE(
            "A rule in han's file names a component that cannot take the call.",
            "The component is not installed, does not have that collective, or works only within a node. Han itself can be named only at the top level. The call goes to the next component, which is normally tuned."),
    STARTUP_FAILS(
            "The coll, btl or pml settings stop MPI_Init.",
            "A list may name only components that exist, and may have a ^ only at its start. It must leave a transport to every rank, and a component for every collective."),
    LAUNCH_REFUSED(
            "The launch is refused by mpirun.",
            "Each --mca name may be given only once. From 5.0, each line of a tune file holds one name=value, --mca or -x, with no spaces around = and no comment after it, and no name may get two values."),
    TUNED_NOT_SELECTED(
            "Another component serves the collective, so tuned's settings are ignored.",
            "Either the coll list leaves tuned out, or another component has a higher priority."),
    HAN_TAKES_OVER(
            "Across nodes, han serves the collective, and tuned sees only its pieces.",
            "From 5.0, han has a higher priority than tuned on a communicator that spans nodes. Tuned's rules then see the ranks of one node and the size of one piece. '--mca coll ^han' gives the whole call back to tuned. This is reported only if you give the layout, as with --ppn."),
    UNINITIALISED_RULE_POINTER(
            "Tuned follows an uninitialised pointer, and may crash, abort or hang.",
            "In 1.3.4 to 1.4.2 this happens whenever dynamic rules are on and no file loaded. 1.4.3 fixes it."),
    ALGORITHM_OUT_OF_RANGE(
            "The release has no algorithm of that id, so the call aborts.",
            "The file loads, and a call that meets the rule returns MPI_ERR_ARG. The id often comes from a newer release"
                    + " or a fork."),
    TWO_PROC_WRONG_SIZE(
            "A two_proc algorithm is selected for more than 2 ranks.",
            "A block serves all communicators up to the size of the next block. So a block for 2 ranks also serves 3, unless a block for 3 follows. The call aborts; before 2.0.1 it hangs or gives a wrong result."),
    RADIX_BELOW_TWO(
            "A k-nomial algorithm gets a radix below 2, and loops for ever.",
            "Bcast 7 reads coll_tuned_bcast_algorithm_knomial_radix. In 6.0, allgather 2 and reduce 8 take the fanout"
                    + " column, where older files say 0."),
    EMPTY_TYPE_CRASH(
            "A datatype of size 0 crashes the algorithm.",
            "Bcast 4, and scatter 2 in 4.0.0 to 4.0.5 and 4.1.0, divide by the type's size. Such a call has size 0, so let the rule start at 1."),
    ALGORITHM_FAULT(
            "The selected algorithm has a bug with these arguments in this release.",
            "Open MPI's default would choose another algorithm for these calls. The finding names the release that fixes the bug."),
    NON_COMMUTATIVE_UNSAFE(
            "A reduction with a non-commutative operation gives a wrong result, with no error.",
            "Allreduce 4 and 5, reduce 2 to 5, and reduce_scatter 2 and 3 change the order of the operands. Open MPI's default avoids them for such operations, but a rule or a forced algorithm does not. All of MPI's predefined operations are commutative. If yours are too, pass --assume commutative."),
    RANK_DISAGREEMENT(
            "Ranks with different legal arguments choose differently, and the call fails.",
            "Each rank chooses its algorithm alone, partly from arguments that MPI says to ignore, such as scatter's send count on ranks other than the root. Each rank also cuts segments by its own datatype. If all ranks of your programs pass the same arguments, pass --assume same-arguments."),
    NULL_TYPE_READ(
            "The rule lookup crashes if an ignored datatype is a C null pointer.",
            "If the file has any block for allgather, allgatherv, alltoall, gather or scatter, Open MPI reads the size of the send type. C programs often pass 0 for it with MPI_IN_PLACE, whereas MPI_DATATYPE_NULL is harmless. If yours never pass 0, pass --assume valid-types."),
    SEND_ARGUMENTS_MISUSED(
            "The algorithm fails with MPI_IN_PLACE, or if the send and receive types differ.",
            "Sparbit, and 6.0's direct-messaging, size their messages by the send count even where it is ignored."
                    + " --assume same-arguments says that your programs make no such calls."),
    NESTED_COLLECTIVE_RULE(
            "A failing rule also breaks another collective, whose algorithm calls this one.",
            "Allreduce 2 calls reduce and bcast, for example, and each is selected afresh. Fix the inner rule."),
    HAN_SUB_CALL_FAILS(
            "Across nodes, a call that han makes meets a failing rule, and han ignores the error.",
            "Han splits a collective into calls within each node and across nodes, and tuned's settings apply to those. Han ignores most errors that they return, so the program goes on with a wrong result. Fix the rule for the inner call."),
    HAN_SET_UP_FAILS(
            "Across nodes, han meets a failing rule while it sets up a communicator.",
            "Before the first collective on a communicator, han makes small allreduce, allgather and bcast calls, and checks few of their errors. If one fails, any of han's collectives may crash, hang or give a wrong result. Fix the rule for the inner call."),
    HAN_MODULE_CRASH(
            "A setting that picks a module for han crashes the call.",
            "The parameters coll_han_*_low_module and coll_han_*_up_module take only 0 or 1, and a component's name counts as a larger number. Open MPI 4.1 also crashes if a parameter or a file makes han pass allreduce to another component."),
    GPU_CALL_BROKEN(
            "A setting breaks a call on GPU buffers that works without it.",
            "A reduction runs on the CPU, so coll/cuda (coll/accelerator in 6.0) first copies its buffers to the host. It"
                    + " cannot if the coll list leaves it out, or if another component has a priority above its 78."),
    GPU_CALL_UNSUPPORTED(
            "Some calls on GPU buffers crash even with no settings.",
            "Nothing copies the buffers of a non-blocking reduction to the host, and up to 5.0.10 too little is copied for"
                    + " reduce_scatter_block in place. This is a note, and an error if a profile may hold such a call. It comes from the source code, and was not tested on a GPU."),
    OUTCOME_UNKNOWN(
            "The settings send some calls to code that collsim does not model.",
            "Collsim does not model the algorithms of adapt, sm, xhc, acoll, hcoll and UCC, nor every datatype under every algorithm. The check says nothing about those calls, so try them in a real job."),
    FORCED_VERSUS_FILE(
            "A collective has both rules and a forced algorithm, and one of them loses.",
            "Up to 4.1 a matching rule wins; from 5.0 the forced algorithm does. Keep one of the two."),
    MESSAGE_SIZE_MEANING(
            "A threshold is compared with the total size, not with the size per rank.",
            "For allgather, alltoall, gather, scatter and the two reduce_scatters, Open MPI looks up the bytes of all ranks together, but benchmarks print the size per rank. Multiply each threshold by its block's number of ranks; 'check --fix --per-rank-sizes' does that for all but the reduce_scatters."),
    SIZE_NEVER_VARIES(
            "A threshold is compared with a size that does not depend on the message.",
            "Barrier and alltoallv always look up the size 0. Scan and exscan look up the size of the datatype times the ranks, and leave out the count. So do gather and scatter up to 4.0."),
    IN_PLACE_SIZE_ZERO(
            "With MPI_IN_PLACE, the first rule applies whatever the size.",
            "Allgather and allgatherv look up their send arguments, which such a call usually passes as 0 and"
                    + " MPI_DATATYPE_NULL."),
    SIZE_SUFFIX_OR_OCTAL(
            "Open MPI reads a number as another value than it seems to have.",
            "A suffix is skipped, so 4k means 4. A leading 0 means octal, so 010 means 8."),
    INTEGER_TRUNCATION(
            "A value or a product overflows 32 bits.",
            "In a rule file, only a rule's message size has 64 bits, and before 1.5.5 not even that. The product of count and ranks can also overflow, both in the lookup for gather, scatter and the reduce_scatters, and inside many algorithms."),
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
            "The algorithm never runs for the sizes of its rule, because it falls back to another.",
            "For example, a ring needs at least one element for each rank, and a segmented ring needs a segment size."),
    PARAMETER_UNUSED(
            "A column or a parameter has no effect.",
            "Only some algorithms take a fanout or a segment size, and algorithm 0 takes neither. The parameters for them apply only to a forced algorithm. The threshold parameters of alltoall and scatter do nothing from 4.1 on."),
    PARAMETER_UNKNOWN("The release has no parameter of that name.", "Open MPI ignores a name that it does not know."),
    PARAMETER_VALUE_REJECTED(
            "Open MPI rejects or misreads a parameter's value.",
            "Booleans are lower case, and quotes, comments and a CR at the end of a line become part of the value."),
    PARAMETER_OVERRIDDEN(
            "Another source of the same parameter wins.",
            "The order, strongest first, is the override file, --mca, the environment, tune files, the user's file and the system's file. From 5.0, the user's file beats tune files."),
    CANNOT_TELL(
            "A job script leaves something open that only running it would show.",
            "Scripts are read, never run. A command's output, an argument, a file that is not here and shell syntax that collsim does not follow are unknown. To check a launch exactly, put 'collsim check -- COMMAND' before it in the script."),
    COMMENT_DISAGREES(
            "A comment or a suffix says something that Open MPI does not do.",
            "Open MPI goes by the numbers alone. Fix whichever of the two is wrong."),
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
        return Words.lowerCase(this).replace('_', '-');
    }
}
