// Permutation puzzles, against hopq.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { open } from "hoptable";

import { roundTrips, serve } from "./server.js";
import { failure, generate, hopq, seeded } from "./support.js";

/** Asserts that each pair has hopq's answer or is refused by both, and gives the numbers of each outcome. */
async function assertAgrees(path, pairs) {
  const table = await open(readFileSync(path));
  const answers = hopq(path, pairs, "moves,path");
  assert.equal(answers.length, pairs.length);
  const counts = { solved: 0, impossible: 0, refused: 0 };
  for (const [at, pair] of pairs.entries()) {
    const expected = answers[at];
    const context = `${JSON.stringify(pair)} in ${path}: ${JSON.stringify(expected)}`;
    if (expected.error) {
      await assert.rejects(
        table.route(...pair),
        { name: "HoptableError", code: /unknown-state|not-held/ },
        context,
      );
      counts.refused++;
      continue;
    }
    const route = await table
      .route(...pair)
      .catch((error) => assert.fail(`${error.message}, for ${context}`));
    assert.equal(await table.distance(...pair), expected.distance, context);
    assert.equal(route?.moves.map((move) => move.name).join(" ") ?? null, expected.moves, context);
    assert.deepEqual(route?.path ?? null, expected.path, context);
    counts[route ? "solved" : "impossible"]++;
  }
  return counts;
}

function shuffled(items, below) {
  const keyed = items.map((item) => [below(1e9), item]);
  return keyed.sort((one, other) => one[0] - other[0]).map(([, item]) => item);
}

test("random definitions, with twists and pieces that are alike", async () => {
  const below = seeded(8);
  const total = { solved: 0, impossible: 0, refused: 0 };
  for (let round = 0; round < 30; round++) {
    const sets = Array.from({ length: 1 + below(2) }, (_, at) => {
      const places = Array.from({ length: 2 + below(3) }, (_, place) => place + 1);
      const pieces = below(3) ? places : places.map((place) => 1 + (place >> 1));
      return { name: `SET${at}`, places, pieces, twists: 1 + below(3) };
    });
    const block = (title, lines) => [
      title,
      ...sets.flatMap((set) => [set.name, ...lines(set).map((line) => line.join(" "))]),
      "End",
    ];
    const move = (name) =>
      block(`Move ${name}`, ({ places, twists }) => [
        name === "A" ? [...places.slice(1), 1] : shuffled(places, below),
        places.map(() => below(twists)),
      ]);
    const definition = [
      ...sets.map(({ name, places, twists }) => `Set ${name} ${places.length} ${twists}`),
      ...block("Solved", ({ pieces }) => [
        pieces,
        pieces.map((piece) => (round % 5 === 4 && piece % 2 ? "?" : 0)),
      ]),
      ...["A", "B", "C"].flatMap(move),
    ];
    const metric = ["turns", "quarter", "given"][round % 3];
    const path = generate(
      "--puzzle",
      definition,
      "--metric",
      metric,
      ...(below(2) ? ["--moves", "B,A"] : []),
    );
    const position = () =>
      sets
        .map(({ pieces, twists }) => shuffled(pieces, below).map((piece) => `${piece}+${below(twists)}`))
        .join("/");
    const scramble = () =>
      Array.from({ length: 1 + below(6) }, () => "ABC"[below(3)] + ["", "'", "2"][below(3)]).join(" ");
    const state = () => [position, scramble][below(2)]();
    const pairs = Array.from({ length: 40 }, () => [state(), below(3) ? "solved" : state()]);
    for (const [outcome, count] of Object.entries(await assertAgrees(path, pairs))) total[outcome] += count;
  }
  assert.ok(
    Object.values(total).every((count) => count > 20),
    JSON.stringify(total),
  );
});

test("any text is read as hopq reads it", async () => {
  const below = seeded(9);
  const signs = [
    " ",
    " ",
    " ",
    "'",
    "’",
    "2",
    "0",
    "13",
    "(",
    ")",
    "[",
    "]",
    ",",
    ":",
    "//",
    "+",
    "/",
    "1",
    "x",
  ];
  for (const names of [
    ["A", "B"],
    ["R", "Rw", "R2", "1H"],
  ]) {
    const cycles = ["(1,2,3,4,5)", "(1,3,2)", "(2,4)", "(1,5)(2,3)"];
    const path = generate(
      "--puzzle",
      names.map((name, at) => `${name} := ${cycles[at]};`),
    );
    const parts = [...names, ...names, ...names, ...signs];
    const drawn = Array.from({ length: 3000 }, () =>
      Array.from({ length: 1 + below(7) }, () => parts[below(parts.length)])
        .join("")
        .trim(),
    );
    const [A, B] = names;
    const chosen = [
      `[${A}, ${B}]2'`,
      `[${A}: [${B}, (${A} ${B})3]]`,
      "2, 3, 1, 4, 5",
      "2,3,1,4",
      "1,1,2,3,4",
      "2+1,3,1,4,5",
      "Solved",
    ];
    const nested = [32, 33].map((depth) => `${"(".repeat(depth)}${A}${")".repeat(depth)}`);
    const long = [
      `(${A})1000000`,
      `(${A})1000001`,
      `(((${A})999)999)999`,
      `${A}99999999999999999999`,
      "()9999999",
      "()600000 ()600000",
    ];
    const pairs = [...chosen, ...nested, ...long, ...drawn].filter(Boolean).map((text) => [text, "solved"]);
    const { solved, refused } = await assertAgrees(path, pairs);
    assert.ok(solved > 300 && refused > 300);
  }
});

test("the built-in puzzles, however they are held", async () => {
  const below = seeded(10);
  for (const [name, moves] of [
    ["2x2x2", "U D R L F B x y z"],
    ["cross", "U D R L F B"],
    ["pyraminx", "U L R B u l r b"],
  ]) {
    const turns = moves.split(" ").flatMap((move) => [move, `${move}'`, `${move}2`]);
    const scramble = () => Array.from({ length: 1 + below(12) }, () => turns[below(turns.length)]).join(" ");
    const pairs = Array.from({ length: 100 }, () => [scramble(), below(4) ? "solved" : scramble()]);
    assert.ok((await assertAgrees(generate(name), pairs)).solved > 60);
  }
});

test("a puzzle whose own moves can turn it, so that several states are solved", async () => {
  const below = seeded(11);
  const definition = ["A := (1,2,3);", "B := (3,4,5,6);", "x := (1,2,3,4,5,6);"];
  const path = generate("--puzzle", definition, "--any-orientation");
  assert.equal(readFileSync(path).readUint32LE(240), 6);
  const state = () => (below(4) ? shuffled([1, 2, 3, 4, 5, 6], below).join() : `x${below(6)}`);
  const pairs = Array.from({ length: 200 }, () => [state(), below(3) ? "solved" : state()]);
  assert.ok((await assertAgrees(path, pairs)).solved > 100);
});

test("false contents under true checksums end in an answer or in a HoptableError", async () => {
  const sound = readFileSync(generate("--puzzle", ["A := (1,5,4,3,2);", "B := (1,3,2);"]));
  assert.ok(sound.length < 4096, "the body is one block");
  const below = seeded(12);
  let refused = 0;
  for (let round = 0; round < 1000; round++) {
    const forged = Buffer.from(sound);
    for (let change = 0; change < 2; change++)
      forged[260 + below(forged.length - 260)] = below(below(2) ? 4 : 256);
    if (round % 4 === 0) forged[12 + below(40)] = below(256);
    forged.writeUint32LE(crc32(forged.subarray(260)), 256);
    forged.writeUint32LE(crc32(forged.subarray(256, 260)), 236);
    forged.writeUint32LE(crc32(forged.subarray(0, 252)), 252);
    try {
      const table = await open(forged);
      await Promise.all([table.route("A B A2", "B"), table.route("3,2,4,1,5", "solved"), table.randomPair()]);
    } catch (error) {
      assert.equal(error.name, "HoptableError", error);
      refused++;
    }
  }
  assert.ok(refused > 100 && refused < 1000, `${refused} were refused`);
});

test("a scramble is solved over HTTP from a small part of the table", async (context) => {
  const host = await serve({ "cube.hop": readFileSync(generate("2x2x2")) });
  context.after(host.close);
  let cube;
  const trips = await roundTrips(async () => {
    cube = await open(host.url("cube.hop"));
    assert.equal(await cube.distance("R U R' U R U2 R'", "solved"), 7);
  });
  assert.ok(trips <= 4, `${trips} round trips`);
  assert.ok((await roundTrips(() => cube.moves("R U R' U R U2 R'", "solved"))) <= 7);
  assert.ok(cube.bytesFetched < cube.info.fileBytes / 4);
  assert.ok((await cube.distance(...(await cube.randomPair()))) > 0);
  await assert.rejects(
    cube.distance("R Q", "solved"),
    failure("unknown-state", /“Q” is not one of its moves/),
  );
  await assert.rejects(cube.row("solved"), failure("not-held"));
});
