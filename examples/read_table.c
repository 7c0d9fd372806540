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

enum { BLOCK = 4096, LONGEST_LABEL = 1024 };

static const unsigned char *data;
static uint64_t length, n, kind, width, text, checksums, cells;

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
        snprintf(spelled, sizeof spelled, "%" PRIu64, number(256 + 8 * state, 8));
        return spelled;
    }
    uint64_t start = number(256 + 4 * state, 4), size = number(260 + 4 * state, 4) - start;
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

static uint64_t cell(uint64_t source, uint64_t target) {
    require(target < n, "the table is malformed");
    uint64_t stripe = target * width / BLOCK, rest = n * width - stripe * BLOCK;
    uint64_t size = rest < BLOCK ? rest : BLOCK, block = cells + stripe * n * BLOCK + source * size;
    uint64_t checksum = number(checksums + 4 * (stripe * n + source), 4);
    require(crc32(block, size) == checksum, "a block is damaged");
    return number(block + target * width % BLOCK, width);
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: read_table TABLE SOURCE TARGET");
    struct stat status;
    int file = open(argv[1], O_RDONLY);
    require(file >= 0 && fstat(file, &status) == 0, "cannot open the table");
    length = (uint64_t)status.st_size;
    data = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    require(data != MAP_FAILED, "cannot map the table");
    require(!memcmp(bytes_at(0, 12), "\x89HOP\r\n\x1a\n\1\0\0\0", 12), "not a table of format 1");
    require(crc32(0, 252) == number(252, 4), "the header is damaged");

    n = number(12, 4), kind = number(24, 4), width = number(36, 4);
    uint64_t m = number(16, 4), k = number(20, 4), slot_bits = number(40, 4);
    require(n <= 1 << 18 && width <= 4 && slot_bits < 8 * width, "the table is malformed");
    uint64_t first = 256 + (kind ? 4 * (n + 1) : 8 * n), origin = first + 4 * (n + 1);
    uint64_t checksum_bytes = 4 * n * ((n * width + BLOCK - 1) / BLOCK);
    text = origin + 4 * m * (k ? 3 : 2) + 4 * (k + 1);
    cells = (text + number(28, 4) + number(32, 4) + checksum_bytes + BLOCK - 1) / BLOCK * BLOCK;
    checksums = cells - checksum_bytes;
    require(length == cells + n * n * width, "the length is wrong");
    require(crc32(256, checksums - 256) == number(48, 4), "the index is damaged");

    uint64_t source = find(argv[2]), target = find(argv[3]), last = cell(source, target);
    if (last == (UINT64_C(1) << 8 * width) - 1) return puts("Impossible") < 0;
    uint64_t distance = last >> slot_bits, *path = calloc(n, sizeof *path);
    require(path != NULL && distance < n, "out of memory, or the table is malformed");
    path[distance] = target;
    for (uint64_t step = distance; step > 0; step--) {
        uint64_t slot = cell(source, path[step]) % (UINT64_C(1) << slot_bits);
        path[step - 1] = number(origin + 4 * (number(first + 4 * path[step], 4) + slot), 4);
    }
    require(path[0] == source, "the table is malformed");
    for (uint64_t step = 0; step <= distance; step++)
        printf("%s%c", label(path[step]), step < distance ? ' ' : '\n');
    free(path);
    return 0;
}
