// Bad arguments, short buffers, tables in memory and threads. It takes the path of dslr-2.hop.
#undef NDEBUG
#include <assert.h>
#include <hoptable.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAILS(call, code, words) assert((call) == (code) && strstr(hoptable_last_error(), words))
#define IS_NULL(call, name) FAILS(call, HOPTABLE_BAD_ARGUMENT, "`" name "` is null")
#define IS_FOREIGN(call) FAILS(call, HOPTABLE_BAD_ARGUMENT, "no state 100")

enum { STATES = 100, PAIRS = STATES * STATES, THREADS = 4 };

static hoptable_table *table;
static uint32_t state, states[8], sources[PAIRS], targets[PAIRS];
static double expected[PAIRS];
static size_t size;
static char text[16];

static void null_pointers(const char *path) {
    hoptable_table *other = table;
    hoptable_facts facts;
    double distance;
    IS_NULL(hoptable_open(NULL, &other), "path");
    assert(other == NULL);
    IS_NULL(hoptable_open(path, NULL), "table");
    IS_NULL(hoptable_open_bytes(NULL, 1, &other), "bytes");
    IS_NULL(hoptable_open_bytes(text, 1, NULL), "table");
    IS_NULL(hoptable_verify(NULL), "table");
    IS_NULL(hoptable_info(NULL, &facts), "table");
    IS_NULL(hoptable_info(table, NULL), "facts");
    IS_NULL(hoptable_roots(table, NULL, 1, &size), "states");
    IS_NULL(hoptable_state(NULL, "1", &state), "table");
    IS_NULL(hoptable_state(table, NULL, &state), "label");
    IS_NULL(hoptable_state(table, "1", NULL), "state");
    IS_NULL(hoptable_label(table, 1, NULL, 4, &size), "label");
    IS_NULL(hoptable_label(table, 1, text, 4, NULL), "size");
    IS_NULL(hoptable_distances(NULL, sources, targets, 1, &distance), "table");
    IS_NULL(hoptable_distances(table, NULL, targets, 1, &distance), "sources");
    IS_NULL(hoptable_distances(table, sources, NULL, 1, &distance), "targets");
    IS_NULL(hoptable_distances(table, sources, targets, 1, NULL), "distances");
    IS_NULL(hoptable_along(table, NULL, sources, targets, 1, &distance), "column");
    IS_NULL(hoptable_along(table, "km", sources, targets, 1, NULL), "sums");
    IS_NULL(hoptable_path(table, 1, 2, NULL, 8, &size), "states");
    IS_NULL(hoptable_path(table, 1, 2, states, 8, NULL), "length");
    IS_NULL(hoptable_moves(table, 1, 2, NULL, text, 8, &size), "separator");
    IS_NULL(hoptable_next(table, 1, 2, NULL), "state");
    IS_NULL(hoptable_predecessor(NULL, 1, 2, &state), "table");
    assert(hoptable_distances(table, NULL, NULL, 0, NULL) == HOPTABLE_OK);
    hoptable_close(NULL);
}

static void values_out_of_range(void) {
    uint32_t known[] = {0, 1}, foreign[] = {0, STATES};
    double distances[2];
    hoptable_table *other;
    IS_FOREIGN(hoptable_distances(table, known, foreign, 2, distances));
    IS_FOREIGN(hoptable_distances(table, foreign, known, 2, distances));
    IS_FOREIGN(hoptable_label(table, STATES, text, sizeof text, &size));
    IS_FOREIGN(hoptable_path(table, STATES, 0, states, 8, &size));
    IS_FOREIGN(hoptable_moves(table, 0, STATES, "", text, sizeof text, &size));
    IS_FOREIGN(hoptable_next(table, 0, STATES, &state));
    IS_FOREIGN(hoptable_predecessor(table, STATES, 0, &state));
    FAILS(hoptable_distances(table, known, known, SIZE_MAX, distances), HOPTABLE_BAD_ARGUMENT, "long");
    FAILS(hoptable_along(table, "km", known, known, 2, distances), HOPTABLE_BAD_ARGUMENT, "second cost");
    FAILS(hoptable_state(table, "100", &state), HOPTABLE_UNKNOWN_LABEL, "is not a state");
    FAILS(hoptable_state(table, "\xff", &state), HOPTABLE_UNKNOWN_LABEL, "UTF-8");
    FAILS(hoptable_open("absent.hop", &other), HOPTABLE_IO, "no such table");
    FAILS(hoptable_open_bytes(NULL, 0, &other), HOPTABLE_DAMAGED, "truncated");
    FAILS(hoptable_open_bytes("\x89HOP\r\n\x1a\n\x63\0\0", 12, &other), HOPTABLE_NEWER_FORMAT, "99");
}

// 4 becomes 16 by doubling twice. Each buffer has exactly its size, for valgrind to watch.
static void short_buffers(void) {
    uint32_t *path = malloc(3 * sizeof *path);
    char *moves = malloc(4);
    FAILS(hoptable_path(table, 4, 16, path, 2, &size), HOPTABLE_SHORT_BUFFER, "needs 3");
    assert(size == 3 && !hoptable_path(table, 4, 16, path, 3, &size));
    assert(path[0] == 4 && path[1] == 8 && path[2] == 16);
    FAILS(hoptable_moves(table, 4, 16, "-", moves, 3, &size), HOPTABLE_SHORT_BUFFER, "needs 4");
    assert(size == 4 && !hoptable_moves(table, 4, 16, "-", moves, 4, &size) && !strcmp(moves, "D-D"));
    FAILS(hoptable_label(table, 16, text, 2, &size), HOPTABLE_SHORT_BUFFER, "needs 3");
    assert(size == 3 && !hoptable_label(table, 16, text, 3, &size) && !strcmp(text, "16"));
    FAILS(hoptable_roots(table, NULL, 0, &size), HOPTABLE_SHORT_BUFFER, "needs 100");
    free(path);
    free(moves);
}

static void *ask(void *shared) {
    double *distances = malloc(sizeof expected);
    uint32_t found;
    assert(!*hoptable_last_error());
    assert(!hoptable_distances(shared, sources, targets, PAIRS, distances));
    assert(!memcmp(distances, expected, sizeof expected));
    FAILS(hoptable_state(shared, "theirs", &found), HOPTABLE_UNKNOWN_LABEL, "theirs");
    free(distances);
    return NULL;
}

static void threads_share_a_table_in_memory(const char *path) {
    enum { ROOM = 1 << 16 };
    char *room = malloc(ROOM), *unaligned = room + 1;
    FILE *file = fopen(path, "rb");
    size_t length = fread(unaligned, 1, ROOM - 1, file);
    fclose(file);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        sources[pair] = pair / STATES;
        targets[pair] = pair % STATES;
    }
    assert(!hoptable_distances(table, sources, targets, PAIRS, expected));
    assert(expected[4 * STATES + 16] == 2);

    hoptable_table *shared;
    pthread_t threads[THREADS];
    assert(!hoptable_open_bytes(unaligned, length, &shared));
    FAILS(hoptable_state(shared, "ours", &state), HOPTABLE_UNKNOWN_LABEL, "ours");
    for (int at = 0; at < THREADS; at++) assert(!pthread_create(&threads[at], NULL, ask, shared));
    for (int at = 0; at < THREADS; at++) assert(!pthread_join(threads[at], NULL));
    assert(strstr(hoptable_last_error(), "ours"));
    hoptable_close(shared);
    free(room);
}

int main(int argc, char **argv) {
    assert(argc == 2 && !hoptable_open(argv[1], &table));
    null_pointers(argv[1]);
    values_out_of_range();
    short_buffers();
    threads_share_a_table_in_memory(argv[1]);
    hoptable_close(table);
    return 0;
}
