/* collsim's benchmark. It times many algorithms in one launch, in alternation, and checks their results.
 *
 *   benchmark time QUEUE                    times the runs in a file, and writes a CSV file for each
 *   benchmark repeat COLLECTIVE BYTES TIMES makes one call so many times
 *   benchmark layout                        prints the ranks, the most ranks on a node, their mapping and the release
 *
 * A line of QUEUE has four fields between tabs: the first columns of the CSV rows, the sizes as LOW:HIGH, the parameters
 * to write through MPI_T as NAME=VALUE ..., and the file to write. Sizes and times mean what they do in OSU's benchmarks.
 */
#include "calls.h"

/* Each size is timed in so many blocks of calls for each algorithm, and the median block counts. */
enum { BLOCKS = 5, MOST_CALLS = 100, MOST_SIZES = 32, MOST_PARAMETERS = 8, HANG_SECONDS = 120 };
static const double BLOCK_SECONDS = 5e-4;

/* An algorithm that is this many times slower than the best one, and takes longer than a block, is timed only once. */
static const double HOPELESS = 4;

struct run {
    char *label, *log, *names[MOST_PARAMETERS], *values[MOST_PARAMETERS], collective[32];
    long low, high;
    int parameters, ranks, ranks_per_node, calls, blocks;
    const char *failure;
    MPI_Comm comm;
    double mean[BLOCKS], slowest[BLOCKS];
    char rows[MOST_SIZES][64];
    int sizes;
};

static int me, world, progress = -1;
static struct layout job;

/* The call that OSU makes for a size. */
static struct call sized(const char *name, long bytes, MPI_Comm comm) {
    struct call call = {.nonblocking = name[0] == 'i'};
    while (call.collective < COLLECTIVES && strcmp(NAMES[call.collective], name + call.nonblocking)) call.collective++;
    if (call.collective == COLLECTIVES) MPI_Abort(MPI_COMM_WORLD, 2);
    int ranks;
    MPI_Comm_size(comm, &ranks);
    call.width = is_reduction(call.collective) ? 4 : 1;
    long count = bytes / call.width, parts = splits_result(call.collective) ? ranks : 1;
    prepare(&call, comm, (int)(count / parts), call.collective == REDUCE_SCATTER ? (int)(count % parts) : 0);
    return call;
}

/* Puts a run's parameters in force. A second call restores the former ones. */
static void swap_parameters(struct run *run) {
    for (int i = 0; i < run->parameters; i++) {
        char old[32];
        if (!parameter(run->names[i], run->values[i], 1, old, sizeof old)) run->failure = "its parameters cannot be written through MPI_T";
        else snprintf(run->values[i], sizeof old, "%s", old);
    }
}

/* Times one block, with a barrier between the calls as in OSU. Every rank gets the mean and the maximum over `active`. */
static void time_block(struct run *run, const struct call *call, MPI_Comm group, MPI_Comm active, int block) {
    double seconds = 0;
    int ranks;
    for (int i = -(run->calls + 9) / 10 * (run->calls > 1); i < run->calls; i++) {
        if (call->collective != BARRIER || i <= 0) MPI_Barrier(group);
        double start = MPI_Wtime();
        invoke(call, run->comm);
        seconds += i < 0 ? 0 : (MPI_Wtime() - start) / run->calls;
    }
    MPI_Comm_size(active, &ranks);
    MPI_Allreduce(&seconds, &run->slowest[block], 1, MPI_DOUBLE, MPI_MAX, active);
    seconds /= ranks;
    MPI_Allreduce(&seconds, &run->mean[block], 1, MPI_DOUBLE, MPI_SUM, active);
}

static int ascending(const void *one, const void *other) { return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other); }

static double median_micros(double *seconds, int count) {
    qsort(seconds, count, sizeof *seconds, ascending);
    return 1e6 * seconds[count / 2] + 0.0005; /* never 0 in print */
}

static void time_size(struct run *runs, int count, long bytes, MPI_Comm group, MPI_Comm active) {
    struct call call = sized(runs->collective, bytes, group);
    double best = 1e9;
    for (int block = -1; block < BLOCKS; block++) {
        for (int turn = 0; turn < count; turn++) {
            struct run *run = &runs[block % 2 ? count - 1 - turn : turn];
            if (run->failure || bytes < run->low || bytes > run->high) continue;
            if (block > 0 && run->slowest[0] > HOPELESS * best && run->slowest[0] > BLOCK_SECONDS) continue;
            announce(progress, run->log, HANG_SECONDS);
            swap_parameters(run);
            if (block < 0) {
                int right = works(&call, run->comm);
                MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_MIN, active);
                if (!right) run->failure = "it gives a wrong result";
                run->calls = 1;
                time_block(run, &call, group, active, 0);
                run->calls = run->slowest[0] * MOST_CALLS < BLOCK_SECONDS ? MOST_CALLS : 1 + (int)(BLOCK_SECONDS / run->slowest[0]);
            } else {
                time_block(run, &call, group, active, block);
                best = block == 0 && run->slowest[0] < best ? run->slowest[0] : best;
            }
            run->blocks = block + 1;
            swap_parameters(run);
        }
    }
    for (struct run *run = runs; run < runs + count; run++) {
        if (run->failure || bytes < run->low || bytes > run->high || run->sizes == MOST_SIZES) continue;
        snprintf(run->rows[run->sizes++], sizeof *run->rows, "%ld,%.3f,%.3f", bytes, median_micros(run->mean, run->blocks), median_micros(run->slowest, run->blocks));
    }
    release(&call);
}

/* A file gets its final name only when it is whole. */
static void write_log(const struct run *run) {
    char draft[4096];
    snprintf(draft, sizeof draft, "%.4000s.part", run->log);
    FILE *out = fopen(draft, "w");
    if (out && run->failure) fprintf(out, "not timed: %s\n", run->failure);
    if (out && !run->failure) {
        fputs("collective,algorithm,ranks,ppn,nodes,map_by,fanout,segment_size,max_requests,bytes,avg_us,max_us\n", out);
        for (int size = 0; size < run->sizes; size++) fprintf(out, "%s,%s\n", run->label, run->rows[size]);
    }
    if (!out || fclose(out) || (!run->failure && rename(draft, run->log))) perror(draft);
}

/* Times the runs of one collective and communicator. If the job has room for several such communicators, all of them run
 * at once, as they do in a program. */
static void time_task(struct run *runs, int count) {
    int ranks = runs->ranks, each = runs->ranks_per_node > 0 && runs->ranks_per_node < ranks ? runs->ranks_per_node : ranks, size = 0;
    int color = ranks == world || !runs->ranks_per_node ? me / ranks : job.node / ((ranks - 1) / each + 1) * job.ranks_per_node + job.place / each;
    MPI_Comm block, group, active;
    MPI_Comm_split(MPI_COMM_WORLD, color, me, &block);
    MPI_Comm_rank(block, &color);
    MPI_Comm_split(block, color / ranks, me, &group);
    MPI_Comm_size(group, &size);
    MPI_Comm_split(MPI_COMM_WORLD, size == ranks, me, &active);
    long low = runs->low, high = runs->high;
    for (struct run *run = runs; run < runs + count; run++) {
        low = run->low < low ? run->low : low;
        high = run->high > high ? run->high : high;
        if (size != ranks) run->failure = "this job has no room for such a communicator";
        if (size != ranks) continue;
        /* Tuned reads its parameters when a communicator is made. */
        swap_parameters(run);
        MPI_Comm_dup(group, &run->comm);
        swap_parameters(run);
    }
    for (long bytes = low; size == ranks && bytes <= high; bytes = bytes ? 2 * bytes : 1) time_size(runs, count, bytes, group, active);
    announce(progress, "", 0);
    for (struct run *run = runs; run < runs + count; run++) {
        if (me == 0) write_log(run);
        if (size == ranks) MPI_Comm_free(&run->comm);
    }
    /* Idle ranks sleep, so that they take no time from the others. */
    MPI_Request request;
    int done = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) usleep(size == ranks ? 20 : 1000);
    MPI_Comm_free(&block), MPI_Comm_free(&group), MPI_Comm_free(&active);
}

static void read_run(struct run *run, char *line) {
    run->label = strsep(&line, "\t");
    sscanf(run->label, "%31[^,],%*[^,],%d,%d", run->collective, &run->ranks, &run->ranks_per_node);
    sscanf(strsep(&line, "\t"), "%ld:%ld", &run->low, &run->high);
    for (char *word = strtok(strsep(&line, "\t"), " "); word && run->parameters < MOST_PARAMETERS; word = strtok(NULL, " ")) {
        run->names[run->parameters] = strsep(&word, "=");
        snprintf(run->values[run->parameters++] = allocate(32), 32, "%s", word);
    }
    run->log = line;
}

static void time_queue(const char *name) {
    char *text = NULL, current[4096];
    size_t room = 0;
    int length = 0, count = 0;
    if (me == 0) {
        FILE *queue = fopen(name, "r");
        if (queue) length = (int)getdelim(&text, &room, 0, queue), fclose(queue);
        snprintf(current, sizeof current, "%.4000s.current", name);
        progress = open(current, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    }
    MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (length <= 0) MPI_Abort(MPI_COMM_WORLD, 2);
    text = me == 0 ? text : allocate(length);
    MPI_Bcast(text, length, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; i < length; i++) count += text[i] == '\n';
    struct run *runs = allocate(count * sizeof *runs);
    for (int i = 0; i < count; i++) read_run(&runs[i], strsep(&text, "\n"));
    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && !strcmp(runs[end].collective, runs[first].collective) && runs[end].ranks == runs[first].ranks
            && runs[end].ranks_per_node == runs[first].ranks_per_node) end++;
        time_task(runs + first, end - first);
    }
}

int main(int argc, char **argv) {
    int level;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    if (argc == 5 && !strcmp(argv[1], "repeat")) {
        struct call call = sized(argv[2], atol(argv[3]), MPI_COMM_WORLD);
        for (long i = atol(argv[4]); i > 0; i--) invoke(&call, MPI_COMM_WORLD);
    } else if (argc == 3 && !strcmp(argv[1], "time")) {
        MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
        job = find_layout();
        time_queue(argv[2]);
    } else {
        find_layout();
    }
    return MPI_Finalize();
}
