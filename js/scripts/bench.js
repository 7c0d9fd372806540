// Times warm DSLR look-ups beside a plain search. Given a table of hub lists, such as Bremen's, it
// counts what first answers fetch over HTTP instead. Usage: npm run bench -- TABLE.HOP

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { open } from "hoptable";

import { roundTrips, serve } from "../test/server.js";

const STATES = 10_000;
const [LOOK_UPS, SEARCHES, ROUNDS, VISITS] = [200_000, 2_000, 5, 10];

const successors = new Int32Array(4 * STATES);
for (let n = 0; n < STATES; n++) {
  const left = (n % 1000) * 10 + Math.floor(n / 1000);
  const right = (n % 10) * 1000 + Math.floor(n / 10);
  successors.set([(2 * n) % STATES, (n + STATES - 1) % STATES, left, right], 4 * n);
}
const [before, queue] = [new Int32Array(STATES), new Int32Array(STATES)];

/** A first-in-first-out search on typed arrays, which stops at the target. */
function search(source, target) {
  before.fill(-1);
  before[source] = queue[0] = source;
  for (let head = 0, tail = 1; before[target] < 0; head++) {
    for (let move = 0; move < 4; move++) {
      const next = successors[4 * queue[head] + move];
      if (before[next] >= 0) continue;
      before[next] = queue[head];
      queue[tail++] = next;
    }
  }
  const path = [target];
  while (path.at(-1) !== source) path.push(before[path.at(-1)]);
  return path.reverse();
}

/** The microseconds that `ask` takes for a pair, in the best round. The first round warms the cache. */
async function time(pairs, ask) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    for (const [source, target] of pairs) await ask(source, target);
    best = Math.min(best, performance.now() - start);
  }
  return (1000 * best) / pairs.length;
}

let seed = 1;
const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;

async function timeLookUps(table) {
  const pairs = Array.from({ length: LOOK_UPS }, () => [draw(STATES), draw(STATES)]);
  const searched = pairs.slice(0, SEARCHES);
  for (const pair of searched) assert.deepEqual(await table.path(...pair), search(...pair));

  const searchTime = await time(searched, search);
  console.log(`Node ${process.version}, one thread, random DSLR pairs, each awaited in turn`);
  console.log(`plain search    ${searchTime.toFixed(2).padStart(7)} µs`);
  for (const call of ["distance", "path", "moves"]) {
    const taken = await time(pairs, (source, target) => table[call](source, target));
    console.log(
      `table.${call.padEnd(9)} ${taken.toFixed(2).padStart(7)} µs, ${(searchTime / taken).toFixed(0)} times as fast`,
    );
  }
}

async function countFetches(table, bytes) {
  const host = await serve({ "city.hop": bytes });
  const label = () => table.labelAt(draw(table.info.states));
  console.log(
    `${table.info.puzzle} over HTTP, opening included: the most that any of ${VISITS} random pairs takes`,
  );
  for (const call of ["distance", "path"]) {
    let [trips, requests, fetched] = [0, 0, 0];
    for (let visit = 0; visit < VISITS; visit++) {
      const pair = [await label(), await label()];
      let remote, answer;
      host.requests = 0;
      const taken = await roundTrips(async () => {
        remote = await open(host.url("city.hop"));
        answer = await remote[call](...pair);
      });
      assert.deepEqual(answer, await table[call](...pair));
      trips = Math.max(trips, taken);
      requests = Math.max(requests, host.requests);
      fetched = Math.max(fetched, remote.bytesFetched);
    }
    console.log(`first ${call}: ${trips} round trips, ${requests} requests, ${Math.ceil(fetched / 1000)} kB`);
  }
  host.close();
}

const [path] = process.argv.slice(2);
assert.ok(path, "name a table of hub lists, or the one that `hoptable generate dslr -o dslr-4.hop` writes");
const bytes = readFileSync(resolve(process.env.INIT_CWD ?? ".", path));
const table = await open(bytes, { cacheBytes: Infinity });
await (table.info.layout === "hubs" ? countFetches(table, bytes) : timeLookUps(table));
