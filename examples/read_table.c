/* Reads a .hop table with the C library and POSIX alone, following docs/format.md.
 *
 *     cc read_table.c -o read_table && ./read_table TABLE SOURCE TARGET
 *
 * Prints the path, or "Impossible". Labels must be spelled as the table spells them.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { BLOCK = 4096, LONGEST_LABEL = 1024, TARGETS = 2 };

static const unsigned char *data;
static uint64_t length, n, rows, kind, width, labels, text, checksums, cells;

static void require(int holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", problem);
        exit(1);
    }
}

static const unsigned char *bytes_at(uint64_t offset, uint64_t count) {
    require(offset <= length && count <= length - offset, "the table is cut short or malformed");
    return data + offset;
}

static uint64_t number(uint64_t offset, uint64_t size) {
    const unsigned char *bytes = bytes_at(offset, size);
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

static uint32_t crc32(uint64_t offset, uint64_t count) {
    const unsigned char *bytes = bytes_at(offset, count);
    uint32_t crc = UINT32_MAX;
    while (count--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static const char *label(uint64_t state) {
    static char spelled[LONGEST_LABEL + 1];
    if (kind == 0) {
        snprintf(spelled, sizeof spelled, "%" PRIu64, number(labels + 8 * state, 8));
        return spelled;
    }
    uint64_t start = number(labels + 4 * state, 4);
    uint64_t size = number(labels + 4 * state + 4, 4) - start;
    require(size <= LONGEST_LABEL, "the table is malformed");
    memcpy(spelled, bytes_at(text + start, size), size);
    spelled[size] = '\0';
    return spelled;
}

static uint64_t find(const char *wanted) {
    uint64_t state = 0;
    while (state < n && strcmp(label(state), wanted) != 0) state++;
    require(state < n, "no state has that label");
    return state;
}

static uint64_t blocks(uint64_t size) { return (size + BLOCK - 1) / BLOCK; }

static uint64_t cell(uint64_t row, uint64_t column) {
    require(column < n, "the table is malformed");
    uint64_t stripe = column * width / BLOCK, rest = n * width - stripe * BLOCK;
    uint64_t size = rest < BLOCK ? rest : BLOCK, block = cells + stripe * rows * BLOCK + row * size;
    uint64_t checksum = number(checksums + 4 * (stripe * rows + row), 4);
    require(crc32(block, size) == checksum, "a block is damaged");
    return number(block + column * width % BLOCK, width);
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: read_table TABLE SOURCE TARGET");
    struct stat status;
    int file = open(argv[1], O_RDONLY);
    require(file >= 0 && fstat(file, &status) == 0, "cannot open the table");
    length = (uint64_t)status.st_size;
    data = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    require(data != MAP_FAILED, "cannot map the table");
    uint64_t version = number(8, 4);
    int whole = version == 1;
    require(!memcmp(data, "\x89HOP\r\n\x1a\n", 8) && (whole || version == 2),
            "not a table of format 1 or 2");
    require(crc32(0, 252) == number(252, 4), "the header is damaged");

    n = number(12, 4), kind = number(24, 4), width = number(36, 4);
    uint64_t m = number(16, 4), k = number(20, 4), slot_bits = number(40, 4);
    uint64_t coverage = number(240, 4), roots = number(244, 4), rank_width = number(248, 4);
    require(n <= 1 << 24 && roots <= n && rank_width <= 4 && width <= 4 && slot_bits < 8 * width,
            "the table is malformed");
    uint64_t end_width = whole ? 4 : 3, name_width = (k > 1) + (k > 1 << 8) + (k > 1 << 16);
    uint64_t move_bytes = whole ? (k ? 12 : 8) : 3 + rank_width + name_width;
    rows = whole ? n : roots;
    labels = 256 + 4 * roots;
    uint64_t first = labels + (kind ? 4 * (n + 1) : 8 * n), ends = first + 4 * (n + 1);
    text = ends + m * move_bytes + 4 * (k + 1);
    uint64_t padding = text + number(28, 4) + number(32, 4);
    uint64_t index_sums = whole ? 0 : 4 * blocks(padding - 256);
    uint64_t cell_sums = 4 * rows * blocks(n * width);
    cells = blocks(padding + index_sums + cell_sums) * BLOCK;
    checksums = cells - cell_sums;
    require(length == cells + rows * n * width, "the length is wrong");
    /* This reader takes the whole index, so it has no use for the checksums of its blocks. */
    require(crc32(256, checksums - index_sums - 256) == number(48, 4), "the index is damaged");

    int forwards = coverage == TARGETS;
    uint64_t root = find(argv[forwards ? 3 : 2]), other = find(argv[forwards ? 2 : 3]);
    uint64_t row = whole ? root : 0;
    while (!whole && row < rows && number(256 + 4 * row, 4) != root) row++;
    require(row < rows, "the table does not hold that pair");
    uint64_t found = cell(row, other);
    if (found == (UINT64_C(1) << 8 * width) - 1) return puts("Impossible") < 0;

    /* The states of the path, by their distance from the root. */
    uint64_t distance = found >> slot_bits, *path = calloc(n, sizeof *path);
    require(path != NULL && distance < n, "out of memory, or the table is malformed");
    path[distance] = other;
    for (uint64_t step = distance; step > 0; step--) {
        uint64_t slot = cell(row, path[step]) % (UINT64_C(1) << slot_bits);
        uint64_t move = number(first + 4 * path[step], 4) + slot;
        path[step - 1] = number(ends + end_width * move, end_width);
    }
    require(path[0] == root, "the table is malformed");
    for (uint64_t step = 0; step <= distance; step++) {
        const char *spelled = label(path[forwards ? distance - step : step]);
        printf("%s%c", spelled, step < distance ? ' ' : '\n');
    }
    free(path);
    return 0;
}
