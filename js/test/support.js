// What the tests share. They need hoptable and hopq on PATH, and CHECKOUT where they are run outside it.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = process.env.CHECKOUT ?? fileURLToPath(new URL("../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "hoptable-js-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Every kept table of every format, as in `format-1/words.hop`. */
export const fixtures = readdirSync(join(checkout, "tests/fixtures"), { recursive: true })
  .filter((name) => name.endsWith(".hop"))
  .sort();

export function fixture(name) {
  return join(checkout, "tests/fixtures", name);
}

let made = 0;

/**
 * Runs `hoptable generate` and gives the table's path. An array of lines stands for a file of them.
 * Edges go one way unless an option says otherwise.
 */
export function generate(...options) {
  const path = join(scratch, `${made++}.hop`);
  const asArgument = (option) => {
    if (!Array.isArray(option)) return option;
    writeFileSync(`${path}.txt`, option.join("\n"));
    return `${path}.txt`;
  };
  const isOneWay = options.includes("--edges") && !options.includes("--undirected");
  const words = [...options.map(asArgument), ...(isOneWay ? ["--directed"] : [])];
  execFileSync("hoptable", ["generate", ...words, "-o", path], { stdio: "pipe" });
  return path;
}

export function generateBytes(...options) {
  return readFileSync(generate(...options));
}

/** The hub lists of a tree of streets, with zones and a second cost. */
export function generateCity(label) {
  const [below, streets, junctions] = [seeded(7), 3, 12_000];
  const edges = ["source,target,minutes,km"];
  const link = (from, to) => edges.push([label(from), label(to), 1 + below(9), below(300) / 100].join());
  for (let junction = 1; junction < junctions; junction++) {
    // Each junction leads back to one of an earlier few, or starts a side street.
    const earlier = below(8) ? Math.max(0, junction - 1 - below(streets)) : below(junction);
    link(junction, earlier);
    link(earlier, junction);
  }
  const zones = [11_000, 11_500].map(label).join();
  return generate(
    "--edges",
    edges,
    "--weight",
    "minutes",
    "--along",
    "km",
    "--no-through",
    zones,
    "--layout",
    "hubs",
  );
}

/** hopq's answer to each pair, as JSON. Labels come as text, since JSON.parse would round large numbers. */
export function hopq(path, pairs, fields) {
  const input = pairs.map(
    (pair) => pair.map((label) => `"${String(label).replaceAll('"', '""')}"`).join("\t") + "\n",
  );
  const options = [path, "--strict", "--keep-going", "--format", "jsonl", "--show", fields];
  const { stdout } = spawnSync("hopq", options, {
    input: input.join(""),
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const isLabel = /"(?:distance|steps)":[^,}]+|"(?:[^"\\]|\\.)*"|([\d.]+)/g;
  const quoted = stdout.replace(isLabel, (token, digits) => (digits ? `"${digits}"` : token));
  return quoted
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A seeded function that gives whole numbers below its argument. */
export function seeded(seed) {
  return (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
}

/** Seeded pairs that `table` holds. The first is of a root with itself. */
export async function heldPairs(table, count) {
  const below = seeded(count);
  const pairs = [];
  if (table.info.labels === "position") {
    for (let position = "solved"; pairs.length < count;) {
      pairs.push([position, "solved"]);
      const moves = await table.successors(position);
      position = moves[below(moves.length)].to;
    }
    return pairs;
  }
  for (let pair = 0; pair < count; pair++) {
    const root = await table.rootAt(below(table.info.rows));
    const other = pair === 0 ? root : await table.labelAt(below(table.info.states));
    pairs.push(table.info.rowsAre === "sources" ? [root, other] : [other, root]);
  }
  return pairs;
}

/** Matches a HoptableError, for `assert.rejects`. */
export function failure(code, message = /./) {
  return { name: "HoptableError", code, message };
}
