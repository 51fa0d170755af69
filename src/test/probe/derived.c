#define _GNU_SOURCE
#include "derived.h"

#include <sys/mman.h>
#include <unistd.h>

#include "call.h"
#include "expression.h"

struct derived *derive(char *expression)
{
    if (!strcmp(expression, "-")) return NULL;
    struct derived *d = zeroed(sizeof *d);
    MPI_Aint lb;
    cursor = expression;
    d->type = parse();
    MPI_Type_commit(&d->type);
    MPI_Type_size(d->type, &d->size);
    MPI_Type_get_extent(d->type, &lb, &d->extent);
    MPI_Type_get_true_extent(d->type, &d->first, &d->span);
    if (d->size < 1 || d->span > 1 << 24) give_up("a derived type must have data, and span 16 MiB at most");
    /* Each pass packs one digit of every byte's offset. */
    d->offsets = zeroed(d->size * sizeof *d->offsets);
    uint8_t *digits = zeroed(d->span), *packed = zeroed(d->size);
    for (int shift = 0; shift < 24; shift += 8) {
        int position = 0;
        for (MPI_Aint i = 0; i < d->span; i++) digits[i] = i >> shift;
        MPI_Pack(digits - d->first, 1, d->type, packed, d->size, &position, MPI_COMM_SELF);
        for (int i = 0; i < d->size; i++) d->offsets[i] += ((MPI_Aint)packed[i] << shift) + (shift ? 0 : d->first);
    }
    free(digits);
    free(packed);
    return d;
}

/* ---- Guarded allocations ---------------------------------------------------
 * These replace the C library's functions for the whole process, Open MPI included. A guarded block lies in a sparse
 * mapping that is never reused, so an overflow harms nothing and is still there to be found after the call. */

#define ARENA_BYTES (1UL << 40)
#define PAGE 4096UL
#define MAX_BLOCKS (1 << 16)

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);

/* mapping.c replaces these three, where it is linked. */
__attribute__((weak)) void *unguarded_malloc(size_t bytes) { return __libc_malloc(bytes); }
__attribute__((weak)) void *unguarded_realloc(void *memory, size_t bytes) { return __libc_realloc(memory, bytes); }
__attribute__((weak)) void unguarded_free(void *memory) { __libc_free(memory); }

static struct block {
    uint8_t *data;
    size_t bytes;
    int freed;
} blocks[MAX_BLOCKS];
static int guarded_blocks;
static uint8_t *arena, *next_free;
static __thread size_t guard_bytes;

static size_t whole_pages(size_t bytes) { return (bytes + PAGE - 1) / PAGE * PAGE; }

static int is_guarded(const void *memory) { return arena && (size_t)((const uint8_t *)memory - arena) < ARENA_BYTES; }

static void *guarded(size_t bytes)
{
    if (bytes > ARENA_BYTES / 1024) return NULL;
    if (guarded_blocks == MAX_BLOCKS) return __libc_calloc(bytes, 1);
    uint8_t *data = next_free + guard_bytes;
    next_free = data + whole_pages(bytes) + guard_bytes;
    if (!is_guarded(next_free)) give_up("out of guarded memory");
    blocks[guarded_blocks++] = (struct block){data, bytes, 0};
    return data;
}

void *malloc(size_t bytes) { return guard_bytes ? guarded(bytes) : unguarded_malloc(bytes); }

void *calloc(size_t count, size_t size) { return guard_bytes ? guarded(count * size) : __libc_calloc(count, size); }

void free(void *memory)
{
    if (!is_guarded(memory)) unguarded_free(memory);
    else if (guard_bytes)
        for (int i = 0; i < guarded_blocks; i++) blocks[i].freed |= blocks[i].data == memory;
}

void *realloc(void *memory, size_t bytes)
{
    if (!is_guarded(memory)) return unguarded_realloc(memory, bytes);
    void *larger = __libc_malloc(bytes);
    return larger ? memcpy(larger, memory, bytes) : NULL; /* what follows the old block is mapped too */
}

void guard_allocations(size_t bytes)
{
    if (!arena) next_free = arena = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED) give_up("cannot map memory for the guard zones");
    madvise(arena, ARENA_BYTES, MADV_NOHUGEPAGE);
    guarded_blocks = 0;
    guard_bytes = whole_pages(bytes + 1);
}

/* Only pages that were touched are read. */
static int is_zero(const uint8_t *from, const uint8_t *to)
{
    const uint8_t *first = arena + (from - arena) / PAGE * PAGE;
    size_t pages = whole_pages(to - first) / PAGE;
    unsigned char *touched = zeroed(pages), seen = 0;
    if (mincore((void *)first, pages * PAGE, touched)) give_up("mincore failed");
    for (size_t page = 0; page < pages; page++)
        for (const uint8_t *at = first + page * PAGE; touched[page] & 1 && at < first + (page + 1) * PAGE; at++)
            if (at >= from && at < to) seen |= *at;
    free(touched);
    return !seen;
}

int guards_intact(void)
{
    size_t guard = guard_bytes;
    int intact = 1;
    guard_bytes = 0;
    for (const struct block *b = blocks; b < blocks + guarded_blocks; b++) {
        intact &= is_zero(b->data - guard, b->data) && is_zero(b->data + b->bytes, b->data + whole_pages(b->bytes) + guard);
        if (b->freed) madvise(b->data - guard, whole_pages(b->bytes) + 2 * guard, MADV_DONTNEED);
    }
    return intact;
}

/* ---- The program's buffers ------------------------------------------------- */

static size_t span_of(const struct derived *d, size_t bytes)
{
    return d && bytes ? (bytes / d->size - 1) * d->extent + d->span : bytes;
}

uint8_t *spread(const struct derived *d, const uint8_t *packed, size_t bytes)
{
    uint8_t *buffer = (uint8_t *)guarded(span_of(d, bytes)) - (d ? d->first : 0);
    for (size_t i = 0; i < bytes; i++) buffer[offset_of(d, i)] = packed[i];
    return buffer;
}

int collect(const struct derived *d, uint8_t *buffer, uint8_t *packed, size_t bytes)
{
    uint8_t *data = buffer + (d ? d->first : 0), in_gaps = 0;
    for (size_t i = 0; i < bytes; i++) packed[i] = buffer[offset_of(d, i)];
    for (size_t i = 0; i < bytes; i++) buffer[offset_of(d, i)] = 0;
    for (size_t i = 0; i < span_of(d, bytes); i++) in_gaps |= data[i];
    free(data);
    return !in_gaps;
}
