// Which spellings find a label, against hopq.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open } from "hoptable";

import { failure, generate, hopq, seeded } from "./support.js";

/** Asserts that each query finds what it finds in hopq, and gives the number that found a state. */
async function assertFoundAlike(path, queries) {
  const table = await open(readFileSync(path));
  const answers = hopq(
    path,
    queries.map((query) => [query, query]),
    "path",
  );
  assert.equal(answers.length, queries.length);
  for (const [at, query] of queries.entries()) {
    const found = (await table.has(query)) ? (await table.path(query, query)).map(String) : null;
    assert.deepEqual(found, answers[at].path ?? null, JSON.stringify(query));
  }
  return answers.filter((answer) => answer.path).length;
}

const chain = (labels) => ["source,target", ...labels.slice(1).map((label, at) => `${labels[at]},${label}`)];
const WORDS = [
  "flour",
  "café",
  "οδος",
  "straße",
  "kır",
  "kir",
  "İz",
  "ǆep",
  "дом",
  "한글",
  "ᾳδω",
  "𐐨𐐩",
  "ｚoo",
  "ångström",
];
const respell = (word) => [
  word,
  word.toUpperCase(),
  word.toLowerCase(),
  word.normalize("NFD"),
  word.toUpperCase().normalize("NFD"),
  `${word}x`,
];

test("folded and composed labels", async () => {
  const queries = [...WORDS.flatMap(respell), "Flour", "STRAẞE", "οδοσ", "ǅep", "\u212bngström", "\u212air"];
  assert.ok((await assertFoundAlike(generate("--words", WORDS), queries)) > 60);
  assert.ok((await assertFoundAlike(generate("--edges", chain(WORDS)), queries)) > 30);
});

test("labels that hopq's CSV guards with an apostrophe", async () => {
  const path = generate("--edges", chain(["a", "=b", "-c", "d;@e", "'f"]));
  assert.equal(await assertFoundAlike(path, ["=b", "'=b", "'-c", "d;'@e", "'f", "'a", "f"]), 5);
});

test("numbers, as people and spreadsheets write them", async () => {
  const path = generate("--edges", chain([0, 1, 10, 33, 100, 1000, 1033, 100000, 1000000, 12000000]));
  const below = seeded(2);
  const parts = [
    "1",
    "1",
    "0",
    "00",
    "000",
    "033",
    ".",
    ",",
    "\u00a0",
    " ",
    "e+",
    "E+",
    "03",
    "05",
    "+",
    "'",
    "１",
  ];
  const drawn = Array.from({ length: 6000 }, () =>
    Array.from({ length: 1 + below(5) }, () => parts[below(parts.length)]).join(""),
  );
  const chosen = [
    "1,033.0",
    "1.033E+03",
    "1.03E+03",
    "1e+05",
    "1E+05",
    "1.2e+07",
    "1.0e+06",
    "“1033”",
    "1.000.000",
    "1,000,000",
  ];
  const queries = [...chosen, ...drawn].filter((query) => query.trim() === query);
  assert.ok((await assertFoundAlike(path, queries)) > 300);
});

test("a number past 2^53 is a bigint, and a rounded one finds nothing", async () => {
  const labels = [7, 2 ** 53 - 1, 2n ** 53n, 2n ** 53n + 1n, 2n ** 64n - 1n];
  const table = await open(readFileSync(generate("--edges", chain(labels))));
  assert.deepEqual(await table.path(7n, "18446744073709551615"), labels);
  await assert.rejects(table.distance(7, 2 ** 53), failure("unknown-state", /bigint/));
  for (const label of [-1, 6.5, NaN, 2n ** 64n + 7n, "", null, undefined])
    assert.equal(await table.has(label), false);
});

test("startingWith agrees with a filter of all the labels", async () => {
  const cases = [
    [generate("dslr-3"), ["", "0", "00", "1", "12", "999", "1000", "x"]],
    [generate("--words", WORDS), ["", "K", "kı", "CAFE\u0301", "𐐀", "ｚ", "zz"]],
  ];
  for (const [path, prefixes] of cases) {
    const table = await open(readFileSync(path));
    const labels = await Promise.all(Array.from({ length: table.info.states }, (_, at) => table.labelAt(at)));
    for (const prefix of prefixes) {
      const expected = labels.filter((label) => String(label).startsWith(prefix.normalize().toLowerCase()));
      assert.deepEqual(await table.startingWith(prefix, 15), expected.slice(0, 15), prefix);
    }
  }
});

test("completions and look-ups can ignore case", async () => {
  const names = [
    "Harbour",
    "harbour road",
    "HARBOUR",
    "hArp",
    "Mill",
    "ΟΔΟΣ",
    "οδος",
    "Kır",
    "KIR",
    "Éa",
    "𐐀a",
  ];
  const table = await open(readFileSync(generate("--edges", chain(names))));
  const completions = (prefix, limit = 9) => table.startingWith(prefix, limit, { ignoreCase: true });
  assert.deepEqual((await completions("har")).slice(2), ["harbour road", "hArp"]);
  assert.deepEqual((await completions("HAR", 2)).sort(), ["HARBOUR", "Harbour"]);
  assert.deepEqual(await table.startingWith("har"), ["harbour road"]);
  assert.deepEqual(await completions("e\u0301"), ["Éa"]);
  const found = { mILL: ["Mill"], mil: [], harbour: ["HARBOUR", "Harbour"], οδοσ: ["ΟΔΟΣ", "οδος"] };
  for (const [text, labels] of Object.entries({ ...found, kır: ["Kır"], kir: ["KIR"], "𐐨A": ["𐐀a"] })) {
    assert.deepEqual((await table.ignoringCase(text)).sort(), labels, text);
  }
});

/** Many pairs of states, each with one move and no other path. */
const SPARSE = ["source,target", ...Array.from({ length: 9000 }, (_, at) => `a${at},b${at}`)];

test("a partial table offers only what it has answers for", async () => {
  for (const [as, otherEnd, root, other] of [
    ["source", "target", "a", "b"],
    ["target", "source", "b", "a"],
  ]) {
    const roots = Array.from({ length: 20 }, (_, at) => `${root}${8980 + at}`);
    const table = await open(readFileSync(generate("--edges", SPARSE, `--${as}s`, roots.join(","))));
    assert.deepEqual(await table.startingWith("", 3, { as }), roots.slice(0, 3));
    assert.deepEqual(await table.startingWith(`${root}899`, 99, { as }), roots.slice(10));
    assert.deepEqual(await table.startingWith(other, 9, { as: otherEnd, other: roots[19] }), [
      `${other}8999`,
    ]);
  }
});

test("a random pair has a path, however few do", async () => {
  const star = ["source,target", ...Array.from({ length: 500 }, (_, leaf) => `999,${leaf}`)];
  const leaves = Array.from({ length: 500 }, (_, leaf) => leaf).join(",");
  for (const options of [
    [SPARSE.slice(0, 1500)],
    [SPARSE, "--targets", "a1,a2,a3,b77"],
    [star],
    [star, "--sources", `999,${leaves}`],
  ]) {
    const table = await open(readFileSync(generate("--edges", ...options)));
    for (let draw = 0; draw < 10; draw++)
      assert.equal(await table.distance(...(await table.randomPair())), 1);
  }
  const table = await open(readFileSync(generate("--edges", star, "--sources", "7")));
  assert.equal(await table.randomPair(), null);
});
