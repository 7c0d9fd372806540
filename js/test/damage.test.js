// A damaged table gives an error or the right answer, and never a wrong one.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, gzipSync } from "node:zlib";

import { HoptableError, open } from "hoptable";

import { failure, fixture, fixtures, generateBytes, heldPairs, hopq, scratch, seeded } from "./support.js";

/** Reads every block. A kept puzzle has only one, which opening reads. */
async function readAll(bytes) {
  const table = await open(bytes);
  const rows = table.info.labels === "position" ? 0 : table.info.rows;
  for (let row = 0; row < rows; row++) await table.row(await table.rootAt(row));
}

function flipped(bytes, offset, bit = 0) {
  const copy = Buffer.from(bytes);
  copy[offset] ^= 1 << bit;
  return copy;
}

for (const name of fixtures) {
  const sound = readFileSync(fixture(name));

  test(`${name} with a bit flipped or the wrong length is refused`, async () => {
    const below = seeded(3);
    const offsets = [
      0,
      8,
      12,
      236,
      252,
      256,
      Math.min(4095, sound.length - 2),
      sound.length - 1,
      ...Array.from({ length: 30 }, () => below(sound.length)),
    ];
    for (const offset of offsets)
      await assert.rejects(readAll(flipped(sound, offset, below(8))), HoptableError, `at ${offset}`);
    for (const length of [0, 10, 255, 256, Math.min(4096, sound.length - 2), sound.length - 1]) {
      const cut = sound.subarray(0, length);
      await assert.rejects(open(cut), HoptableError);
      await assert.rejects(
        readAll({ read: (offset, count) => cut.subarray(offset, offset + count) }),
        HoptableError,
      );
    }
    await assert.rejects(
      open(Buffer.concat([sound, Buffer.of(0)])),
      failure("damaged", /bytes where it should have/),
    );
  });

  test(`${name} with a damaged cell is refused as hopq refuses it`, async () => {
    const table = await open(sound);
    const { rows, states, layout } = table.info;
    // The last byte is in the last root's row, or in its list.
    const other = layout === "distances" ? "solved" : await table.labelAt(layout === "hubs" ? 0 : states - 1);
    const pair = [await table.rootAt(rows - 1), other];
    if (table.info.rowsAre === "targets") pair.reverse();
    const [path, damaged] = [join(scratch, "damaged.hop"), flipped(sound, sound.length - 1)];
    writeFileSync(path, damaged);
    assert.deepEqual(hopq(path, [pair], "path"), []);
    await assert.rejects(async () => (await open(damaged)).path(...pair), failure("damaged"));
  });
}

test("each block of a large index is checked when it is read", async () => {
  const sound = generateBytes("dslr-5", "--targets", "0");
  const labelOf = (state) => 260 + 8 * state;
  const table = await open(flipped(sound, labelOf(99_999)));
  assert.equal(await table.distance(1, 0), 1);
  await assert.rejects(table.distance(99_999, 0), failure("damaged"));
  // The first checksum of the index's blocks is that of the 4,096 bytes after the header.
  const checksum = Buffer.alloc(4);
  checksum.writeUint32LE(crc32(sound.subarray(256, 256 + 4096)));
  await assert.rejects(open(flipped(sound, sound.lastIndexOf(checksum))), failure("damaged", /index/));
});

test("false contents under true checksums end in an answer or in a HoptableError", async () => {
  const sound = readFileSync(fixture("format-1/two-byte.hop"));
  const pairs = await heldPairs(await open(sound), 10);
  const [below, rows, rowBytes] = [seeded(4), 40, 80];
  const checksums = 4096 - 4 * rows;
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const forged = Buffer.from(sound);
    for (let change = 0; change < 6; change++) forged[256 + below(forged.length - 256)] = below(256);
    if (round % 4 === 0) forged[12 + below(240)] = below(256);
    for (let row = 0; row < rows; row++) {
      forged.writeUint32LE(
        crc32(forged.subarray(4096 + row * rowBytes).subarray(0, rowBytes)),
        checksums + 4 * row,
      );
    }
    forged.writeUint32LE(crc32(forged.subarray(256, checksums)), 48);
    forged.writeUint32LE(crc32(forged.subarray(0, 252)), 252);
    try {
      const table = await open(forged);
      for (const pair of pairs) await Promise.all([table.route(...pair), table.successors(pair[0])]);
    } catch (error) {
      assert.ok(error instanceof HoptableError, error);
      refused++;
    }
  }
  assert.ok(refused > 50 && refused < 300, `${refused} were refused`);
});

test("what is no table of ours is named", async () => {
  const sound = readFileSync(fixture("format-1/words.hop"));
  await assert.rejects(
    open(Buffer.from("version https://git-lfs.github.com/spec/v1\n")),
    failure("not-a-table", /LFS/),
  );
  await assert.rejects(open(gzipSync(sound)), failure("not-a-table", /gzipped/));
  await assert.rejects(open(flipped(sound, 8, 3)), failure("newer-format", /format 9/));
});
