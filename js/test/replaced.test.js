// A file that is replaced between any two reads never gives a wrong answer.

import assert from "node:assert/strict";
import { openAsBlob, renameSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { open } from "hoptable";
import { openFile } from "hoptable/node";

import { failure, generate, generateBytes, heldPairs, scratch } from "./support.js";

/** A table of a graph whose moves lead from each state to the next, to its double, and to `jump` times it. */
function multiples(states, jump, ...options) {
  const edges = ["source,target,weight"];
  for (let from = 0; from < states; from++) {
    for (const to of [from + 1, from * 2, from * jump]) edges.push(`${from},${to % states},1`);
  }
  return generateBytes("--edges", edges, ...options);
}

/** Stacks of eight pancakes, of which any but the top `jump` may be flipped. */
function pancakes(jump) {
  const swaps = (count) =>
    Array.from({ length: count >> 1 }, (_, at) => `(${at + 1},${count - at})`).join("");
  const counts = [2, 3, 4, 5, 6, 7, 8].filter((count) => count !== jump);
  return generateBytes(
    "--puzzle",
    counts.map((count, at) => `${"ABCDEF"[at]} := ${swaps(count)};`),
  );
}

const KINDS = {
  "format 1": (jump) => multiples(211, jump),
  "format 2": (jump) => multiples(2003, jump, "--targets", "1,2,3"),
  "format 2, read by block": (jump) => multiples(50_021, jump, "--sources", "1,2,3"),
  "format 3": (jump) => multiples(211, jump, "--weighted"),
  "format 3, read by block": (jump) => multiples(50_021, jump, "--weighted", "--targets", "1,2,3"),
  "format 4, of cells": (jump) => multiples(211, jump, "--no-through", "7"),
  "format 4, of hub lists": (jump) => multiples(211, jump, "--layout", "hubs"),
  "format 5": pancakes,
};

for (const [kind, withJump] of Object.entries(KINDS)) {
  test(kind, async () => {
    const versions = [3, 5].map((jump) => withJump(jump));
    const pairs = await heldPairs(await open(versions[0]), 8);
    const routes = (table) => pairs.map((pair) => () => table.route(...pair));
    const [before, after] = await Promise.all(
      versions.map(async (bytes) => Promise.all(routes(await open(bytes)).map((ask) => ask()))),
    );
    assert.notDeepEqual(before, after);

    let refusals = 0;
    const refuse = (error) => {
      assert.equal(error.code, "damaged", error);
      refusals++;
    };
    for (const readsBefore of [1, 2, 3, 5, 8, 13, 21, 34, 55]) {
      let reads = 0;
      const read = (offset, length) =>
        versions[reads++ < readsBefore ? 0 : 1].subarray(offset, offset + length);
      const table = await open({ read }).catch(refuse);
      // Once only the header has been read, the rest must not be taken from the other file.
      assert.equal(table === undefined, readsBefore === 1);
      for (const [at, ask] of table ? routes(table).entries() : []) {
        await ask().then((route) => assert.deepEqual(route, before[at]), refuse);
      }
    }
    assert.ok(refusals > 8);

    const path = join(scratch, "open.hop");
    for (const change of [() => writeFileSync(path, versions[1]), () => truncateSync(path, 4096)]) {
      for (const opening of [() => openFile(path), async () => open(await openAsBlob(path))]) {
        writeFileSync(path, versions[0]);
        utimesSync(path, 0, 0);
        const table = await opening();
        change();
        refusals = 0;
        for (const [at, ask] of routes(table).entries()) {
          await ask().then((route) => assert.deepEqual(route, before[at]), refuse);
        }
        assert.ok(refusals > 0);
        await table.close();
      }
    }
  });
}

test("a file that is overwritten is an error even for what was cached, and one renamed over is not", async () => {
  const other = generate("dslr-2");
  for (const [change, isNoticed] of [
    [(path) => writeFileSync(path, generateBytes("dslr-3", "--name", "other")), true],
    [(path) => truncateSync(path, 4096), true],
    [(path) => renameSync(other, path), false],
  ]) {
    const path = generate("dslr-3");
    const table = await openFile(path);
    assert.equal(await table.distance(1, 16), 4);
    change(path);
    await sleep(5);
    if (isNoticed) await assert.rejects(table.distance(1, 16), failure("damaged", /overwritten/));
    else assert.equal(await table.distance(500, 999), 2);
    await table.close();
  }
});
