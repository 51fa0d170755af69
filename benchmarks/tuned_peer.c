/*
 * Times Open MPI's own rule reader and rule lookup, beside RulesBenchmark and LookupBenchmark.
 *
 *     cc -O2 -o tuned_peer tuned_peer.c -ldl
 *     ./tuned_peer PREFIX/lib/libmpi.so [RULE_FILE...]
 *
 * It needs a 5.0 build that has tuned inside libmpi, as conda-forge's has.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { COLLECTIVE_IDS = 22, BCAST = 7, QUERIES = 1 << 16, STEP_BYTES = 1024 };

static int (*read_rules)(const char *file, void **rules, int collectives);
static int (*free_rules)(void *rules, int collectives);
static void *(*find_block)(void *rules, int collective, int ranks);
static int (*find_rule)(void *block, size_t bytes, int *fanout, int *segment, int *requests);

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void *load(const char *file)
{
    void *rules = NULL;
    if (read_rules(file, &rules, COLLECTIVE_IDS) < 0) {
        fprintf(stderr, "Open MPI drops %s\n", file);
        exit(1);
    }
    return rules;
}

static void time_lookup(int count)
{
    static size_t sizes[QUERIES];
    char name[] = "/tmp/tuned_peer.XXXXXX";
    int file = mkstemp(name);
    dprintf(file, "1 %d 1 2 %d\n", BCAST, count);
    for (int i = 0; i < count; i++) dprintf(file, "%d %d 2 8192\n", i * STEP_BYTES, 1 + i % 6);
    close(file);
    void *block = find_block(load(name), BCAST, 64);
    unlink(name);
    for (int i = 0; i < QUERIES; i++) sizes[i] = 1 + random() % (count * STEP_BYTES);

    long lookups = 0, sum = 0;
    double start = seconds();
    for (; seconds() < start + 2; lookups += QUERIES) {
        for (int i = 0; i < QUERIES; i++) {
            int fanout, segment, requests;
            sum += find_rule(block, sizes[i], &fanout, &segment, &requests) + segment;
        }
    }
    printf("lookup among %d rules: %.1f ns (checksum %ld)\n", count, (seconds() - start) * 1e9 / lookups, sum / lookups);
}

static void time_reading(const char *file)
{
    struct stat status;
    long reads = 0;
    double start = seconds();
    for (; seconds() < start + 2; reads++) free_rules(load(file), COLLECTIVE_IDS);
    double each = (seconds() - start) / reads;
    if (stat(file, &status) == 0) printf("read %s: %.1f us, %.0f MB/s\n", file, each * 1e6, status.st_size / each / 1e6);
}

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (library) {
        read_rules = dlsym(library, "ompi_coll_tuned_read_rules_config_file");
        free_rules = dlsym(library, "ompi_coll_tuned_free_all_rules");
        find_block = dlsym(library, "ompi_coll_tuned_get_com_rule_ptr");
        find_rule = dlsym(library, "ompi_coll_tuned_get_target_method_params");
    }
    if (!read_rules || !free_rules || !find_block || !find_rule) {
        fprintf(stderr, "usage: tuned_peer LIBMPI [RULE_FILE...], where LIBMPI exports tuned's functions\n");
        return 2;
    }
    time_lookup(8);
    time_lookup(32);
    time_lookup(256);
    for (int i = 2; i < argc; i++) time_reading(argv[i]);
    return 0;
}
