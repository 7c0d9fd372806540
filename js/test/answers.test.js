// The reader's answers, against hopq's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open } from "hoptable";
import { openFile } from "hoptable/node";

import { failure, fixture, fixtures, generate, heldPairs, hopq, seeded } from "./support.js";

const spelled = (label) => (label === null ? null : String(label));

async function assertAgrees(path, count, options) {
  const table = await openFile(path, options);
  const { hasMoveNames, weighted, rowsAre } = table.info;
  const pairs = await heldPairs(table, count);
  const fields = `path,next,predecessor${hasMoveNames ? ",moves" : ""}${weighted ? ",steps" : ""}`;
  const answers = hopq(path, pairs, fields);
  assert.equal(answers.length, count);
  for (const [at, pair] of pairs.entries()) {
    const expected = answers[at];
    assert.equal(await table.distance(...pair), expected.distance);
    assert.equal(await table.steps(...pair), weighted ? expected.steps : expected.distance);
    assert.deepEqual((await table.path(...pair))?.map(String) ?? null, expected.path);
    assert.equal(spelled(await table.next(...pair)), expected.next);
    assert.equal(spelled(await table.predecessor(...pair)), expected.predecessor);
    if (hasMoveNames) {
      const names = await table.moves(...pair);
      assert.equal(names?.join("").replaceAll(" ", ""), expected.moves?.replaceAll(" ", ""));
    }
    const route = await table.route(...pair);
    assert.equal(route?.distance ?? null, expected.distance);
    assert.deepEqual(
      route?.moves.map((move) => String(move.to)),
      expected.path?.slice(1),
    );
  }
  const [root, other] = rowsAre === "sources" ? [0, 1] : [1, 0];
  const row = await table.row(pairs[0][root]);
  for (const [at, pair] of pairs.entries()) {
    if (pair[root] === pairs[0][root]) assert.equal(row.get(pair[other]) ?? null, answers[at].distance);
  }
  await table.close();
}

for (const name of fixtures) {
  test(`${name} agrees with hopq`, () => assertAgrees(fixture(name), 100));
}

test("there are fixtures of every format", () => {
  assert.deepEqual([...new Set(fixtures.map((name) => readFileSync(fixture(name))[8]))], [1, 2, 3]);
});

test("an index that is read by block agrees with hopq, even with no room in the cache", async () => {
  await assertAgrees(generate("dslr-5", "--sources", "1,77"), 40);
  const below = seeded(1);
  const edges = Array.from(
    { length: 120_000 },
    () => `café ${below(40_000)},café ${below(40_000)},m${below(300)}`,
  );
  const path = generate(
    "--edges",
    ["source,target,move", "café 0,café 1,m0", ...edges],
    "--targets",
    "café 1",
  );
  await assertAgrees(path, 10, { cacheBytes: 0 });
});

test("weighted tables agree with hopq, in every width of cell and with free moves", async () => {
  const below = seeded(5);
  const drawn = (states, weight) => [
    "source,target,move,weight",
    "0,1,m0,1",
    ...Array.from({ length: 3 * states }, () => `${below(states)},${below(states)},m${below(3)},${weight()}`),
  ];
  const graphs = [
    drawn(6, () => 1 + below(2)),
    drawn(40, () => below(4) / 10),
    drawn(700, () => below(100_000) / 1000),
    drawn(700, () => (below(5) ? below(1e12) / 1e9 : 0)),
  ];
  const widths = new Set();
  for (const edges of graphs) {
    for (const roots of [[], ["--sources", "0,1"], ["--targets", "0,1"]]) {
      const path = generate("--edges", edges, "--weighted", ...roots);
      widths.add(readFileSync(path)[36]);
      await assertAgrees(path, 40);
    }
  }
  assert.deepEqual([...widths].sort(), [1, 2, 4, 8]);
  await assertAgrees(
    generate(
      "--edges",
      drawn(40_000, () => below(99) / 10),
      "--weighted",
      "--targets",
      "1",
    ),
    10,
  );
});

test("a table in which every move is free agrees with hopq", async () => {
  const edges = [
    "source,target,weight",
    ...Array.from({ length: 600 }, (_, at) => `${at},${(at + 1) % 30},0`),
  ];
  const path = generate("--edges", edges, "--weighted");
  const header = readFileSync(path);
  assert.ok(header[232] > 8 * header[36], "the free bits outnumber a cell's");
  await assertAgrees(path, 40);
});

test("a sum of weights is the number nearest to its decimal", async () => {
  const path = generate("--edges", ["source,target,weight", "a,b,0.1", "b,c,0.2", "a,c,0.5"], "--weighted");
  const table = await open(readFileSync(path));
  assert.deepEqual(await table.route("a", "c"), {
    distance: 0.3,
    path: ["a", "b", "c"],
    moves: [
      { to: "b", name: null, weight: 0.1, distance: 0.1 },
      { to: "c", name: null, weight: 0.2, distance: 0.3 },
    ],
  });
  assert.deepEqual(
    (await table.successors("a")).map((move) => move.weight),
    [0.1, 0.5],
  );
});

test("bytes, a Blob and a source of one's own are read alike", async () => {
  const bytes = readFileSync(fixture("format-1/dslr-2.hop"));
  const shifted = new Uint8Array([0, ...bytes]).subarray(1);
  const own = { read: async (offset, length) => shifted.slice(offset, offset + length).buffer };
  for (const input of [bytes, shifted, shifted.slice().buffer, new Blob([bytes]), own]) {
    assert.deepEqual(await (await open(input)).path(1, 16), [1, 2, 4, 8, 16]);
  }
});

test("successors come in move order, whichever way the moves are stored", async () => {
  const paths = [
    generate("dslr-3"),
    fixture("format-2/dslr-3-sources.hop"),
    fixture("format-2/dslr-3-targets.hop"),
  ];
  for (const path of paths) {
    const table = await open(readFileSync(path));
    const expected = Object.entries({ D: 246, S: 122, L: 231, R: 312 });
    assert.deepEqual(
      await table.successors(123),
      expected.map(([name, to]) => ({ to, name, weight: 1 })),
    );
  }
});

test("what a table lacks is an error that says so", async () => {
  const table = await open(readFileSync(fixture("format-2/words-targets.hop")));
  await assert.rejects(
    table.distance("cold", "cafe"),
    failure("not-held", /to “cafe”, only those to “cold”, “дом”/),
  );
  await assert.rejects(
    table.path("c\x1bld", "cold"),
    failure("unknown-state", /“c\ufffdld” is not a state of words/),
  );
  await assert.rejects(table.moves("cold", "cold"), failure("no-move-names"));
  await assert.rejects(table.labelAt(6), RangeError);
});
