// Reads hoptable's tables of shortest paths. cbindgen writes this file: see `make header`.
//
// A function that can fail returns HOPTABLE_OK or an error code, and hoptable_last_error() then
// says why. Its outputs mean nothing after a failure, unless it says otherwise.
//
// A null pointer is an error, but an array of length 0 may be null. Any other pointer must be valid
// for the length given, and no output may overlap another argument. Text is UTF-8 and ends in a NUL.
// The caller owns every buffer. Threads may share a table until it is closed.
//
// A state is a number from 0, in ascending order of label unless the table is of a permutation
// puzzle.

#ifndef HOPTABLE_H
#define HOPTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Success.
#define HOPTABLE_OK 0

// A pointer is null, a state is out of range, or the table has no such second cost.
#define HOPTABLE_BAD_ARGUMENT 1

// The file cannot be opened, or memory was refused.
#define HOPTABLE_IO 2

// The bytes are not a sound table, or its file has been overwritten since it was opened.
#define HOPTABLE_DAMAGED 3

// The table has a later format than this library reads.
#define HOPTABLE_NEWER_FORMAT 4

// No state has the label.
#define HOPTABLE_UNKNOWN_LABEL 5

// A partial table does not hold the pair.
#define HOPTABLE_NOT_HELD 6

// The buffer is too short. The size that it needs has been stored.
#define HOPTABLE_SHORT_BUFFER 7

// The table's moves have no names.
#define HOPTABLE_NO_MOVE_NAMES 8

// The library has a bug.
#define HOPTABLE_INTERNAL 9

// In place of a state, where there is none. In a permutation puzzle it is also any position that
// the moves cannot reach, which has no path to any state.
#define HOPTABLE_NO_STATE 4294967295

// The table holds every pair.
#define HOPTABLE_WHOLE 0

// It holds the pairs from one of its roots to any state.
#define HOPTABLE_SOURCES 1

// It holds the pairs from any state to one of its roots.
#define HOPTABLE_TARGETS 2

// The bytes of the longest stored label, with its NUL.
#define HOPTABLE_LABEL_SIZE 1025

// An open table.
typedef struct hoptable_table hoptable_table;

// What a table is.
typedef struct {
  // The puzzle's name. The table owns the text.
  const char *puzzle;
  uint32_t format_version;
  uint32_t states;
  // The moves of all the states together, or UINT32_MAX if there are more.
  uint32_t moves;
  // HOPTABLE_WHOLE, HOPTABLE_SOURCES or HOPTABLE_TARGETS.
  uint32_t coverage;
  // In a whole table, every state is a root.
  uint32_t roots;
  // The decimals that weights are held to, or 0.
  uint32_t decimals;
  bool is_weighted;
  bool has_move_names;
  // Whether its labels are numbers, and not text.
  bool has_number_labels;
} hoptable_facts;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, or an empty string if none has.
//
// The library owns the text, which lasts until the next call fails on this thread.
const char *hoptable_last_error(void);

// Gives each of `count` pairs its distance: the fewest moves, or in a weighted table the least sum
// of weights. It is INFINITY where there is no path.
//
// One call for many pairs is several times faster than one for each. It runs on the calling thread.
int hoptable_distances(const hoptable_table *table,
                       const uint32_t *sources,
                       const uint32_t *targets,
                       size_t count,
                       double *distances);

// Gives each of `count` pairs the sum of a second cost over its path, or INFINITY where there is no
// path. `column` is a name that `hoptable generate` was given after --along.
int hoptable_along(const hoptable_table *table,
                   const char *column,
                   const uint32_t *sources,
                   const uint32_t *targets,
                   size_t count,
                   double *sums);

// Writes the states from `source` to `target`, both included, and their number to `*length`.
//
// The length is 0 where there is no path. Of the shortest paths, it is the first in move order.
int hoptable_path(const hoptable_table *table,
                  uint32_t source,
                  uint32_t target,
                  uint32_t *states,
                  size_t capacity,
                  size_t *length);

// Writes the names of that path's moves to `moves`, with `separator` between them, and their bytes
// with the NUL to `*size`.
//
// The size is 0, and nothing is written, where there is no path. No name has a tab or a line end.
int hoptable_moves(const hoptable_table *table,
                   uint32_t source,
                   uint32_t target,
                   const char *separator,
                   char *moves,
                   size_t capacity,
                   size_t *size);

// Gives the state after `source` on that path, or HOPTABLE_NO_STATE if there is no path or it has
// no move.
int hoptable_next(const hoptable_table *table, uint32_t source, uint32_t target, uint32_t *state);

// As hoptable_next, for the state before `target`.
int hoptable_predecessor(const hoptable_table *table,
                         uint32_t source,
                         uint32_t target,
                         uint32_t *state);

// Maps the file at `path` into memory. Close `*table` with hoptable_close. On failure it is null.
//
// The file may be deleted or renamed over while it is open. If it is overwritten or cut short,
// later calls give HOPTABLE_DAMAGED. Only one that is running as the file is cut raises SIGBUS.
int hoptable_open(const char *path, hoptable_table **table);

// As hoptable_open, for a table that is in memory at any alignment.
//
// The bytes are not copied. They must stay there, unchanged, until the table is closed.
int hoptable_open_bytes(const void *bytes, size_t size, hoptable_table **table);

// Frees a table, which no thread may use afterwards. A null pointer is ignored.
void hoptable_close(hoptable_table *table);

// Checks every checksum now. Without this, each block is checked when it is first read.
int hoptable_verify(const hoptable_table *table);

// Fills in `*facts`.
int hoptable_info(const hoptable_table *table, hoptable_facts *facts);

// Writes the table's roots to `states`, ascending, and their number to `*length`.
int hoptable_roots(const hoptable_table *table, uint32_t *states, size_t capacity, size_t *length);

// Finds the state that has `label`. A number is given in digits.
//
// As in hopq, accents may be composed or not, and a table of words ignores case. A permutation
// puzzle takes "solved", a scramble or a position, and may give HOPTABLE_NO_STATE.
int hoptable_state(const hoptable_table *table, const char *label, uint32_t *state);

// Writes the label of `state` to `label`, and its bytes with the NUL to `*size`.
//
// HOPTABLE_LABEL_SIZE bytes hold any label but the position of a puzzle with very many pieces.
int hoptable_label(const hoptable_table *table,
                   uint32_t state,
                   char *label,
                   size_t capacity,
                   size_t *size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOPTABLE_H */
