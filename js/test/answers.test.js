// The reader's answers, against hopq's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open } from "hoptable";
import { openFile } from "hoptable/node";

import { failure, fixture, fixtures, generate, generateCity, heldPairs, hopq, seeded } from "./support.js";

const spelled = (label) => (label === null ? null : String(label));
const numberIn = (text) => (text === null ? null : Number(text));

async function assertAgrees(path, count, options) {
  const table = await openFile(path, options);
  const { hasMoveNames, weighted, along } = table.info;
  const pairs = await heldPairs(table, count);
  const fields = `path,next,predecessor${hasMoveNames ? ",moves" : ""}${weighted ? ",steps" : ""}${along.length > 0 ? ",along" : ""}`;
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
    for (const name of along)
      assert.equal((await table.along(...pair))?.[name] ?? null, numberIn(expected[name]));
    const route = await table.route(...pair);
    assert.equal(route?.distance ?? null, expected.distance);
    assert.deepEqual(
      route?.moves.map((move) => String(move.to)),
      expected.path?.slice(1),
    );
  }
  if (table.info.labels !== "position") await assertRowAgrees(table, pairs, answers);
  await table.close();
}

async function assertRowAgrees(table, pairs, answers) {
  const [root, other] = table.info.rowsAre === "sources" ? [0, 1] : [1, 0];
  const row = await table.row(pairs[0][root]);
  for (const [at, pair] of pairs.entries()) {
    if (pair[root] === pairs[0][root]) assert.equal(row.get(pair[other]) ?? null, answers[at].distance);
  }
}

for (const name of fixtures) {
  test(`${name} agrees with hopq`, () => assertAgrees(fixture(name), 100));
}

test("there are fixtures of every format", () => {
  assert.deepEqual([...new Set(fixtures.map((name) => readFileSync(fixture(name))[8]))], [1, 2, 3, 4, 5]);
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

test("random tables of every kind agree with hopq", async () => {
  const below = seeded(6);
  const weights = [null, () => 0, () => below(3), () => below(1000) / 10, () => (below(4) ? below(3e12) : 0)];
  const kinds = new Set();
  for (let round = 0; round < 75; round++) {
    const [states, weight] = [[2, 9, 60, 600][round % 4], weights[round % weights.length]];
    const label = below(2) ? (state) => 3 * state : (state) => `stop ${state}`;
    // Most moves are between near states, as on roads, which gives many ties.
    const edges = Array.from({ length: 3 * states }, (_, at) => {
      const from = at % states;
      const to = at < 2 ? 1 - at : (from + states + below(7) - 3 + 2 * states) % states;
      return [label(from), label(to), `m${below(3)}`, weight?.() ?? 1, below(500) / 100, below(1e12)].join();
    });
    const ends = [label(0), label(1)].join();
    const zones = new Set(Array.from({ length: 1 + states / 8 }, () => label(below(states))));
    const path = generate(
      ...["--edges", ["source,target,move,time,km,toll", ...edges]],
      ...(weight ? ["--weight", "time"] : []),
      ...[["--layout", "hubs"], ["--layout", "hubs"], [], ["--sources", ends], ["--targets", ends]][
        Math.floor(round / 5) % 5
      ],
      ...(round % 3 > 0 ? ["--no-through", [...zones].join()] : []),
      ...(round % 3 > 0 && below(2) ? ["--along", "km", "--along", "toll"] : []),
      ...(below(4) ? [] : ["--undirected"]),
    );
    const { format, layout, coverage } = (await open(readFileSync(path))).info;
    kinds.add(`${format} ${layout} ${coverage}`);
    await assertAgrees(path, 25);
  }
  assert.equal(kinds.size, 10, [...kinds].join());
});

test("hub lists agree with hopq, in every width of entry", async () => {
  for (const [width, weight] of [
    [4, 1],
    [8, 1e6],
    [12, 1e12],
  ]) {
    const road = Array.from({ length: 1024 }, (_, at) => [at, at + 1, at % 4 ? weight + (at % 2) : 0].join());
    const path = generate("--edges", ["source,target,weight", ...road], "--weighted", "--layout", "hubs");
    assert.equal(readFileSync(path)[36], width);
    await assertAgrees(path, 10);
  }
});

test("a city whose index is read in pieces agrees with hopq, even with no room in the cache", async () => {
  const path = generateCity((junction) => `junction ${junction}`);
  await assertAgrees(path, 30);
  await assertAgrees(path, 3, { cacheBytes: 0 });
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
