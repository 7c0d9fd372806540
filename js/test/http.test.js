// Reading over HTTP: its cost and its cache.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { open } from "hoptable";

import { roundTrips, serve } from "./server.js";
import { generate, generateBytes, generateCity, heldPairs, hopq } from "./support.js";

const dslr = generate("dslr");
const files = { "dslr.hop": readFileSync(dslr), "small.hop": generateBytes("dslr-3") };
const host = await serve(files);
after(host.close);

test("a first DSLR answer takes three round trips and under 800 kB, and a later path one or none", async () => {
  let table;
  const first = async () => {
    table = await open(host.url("dslr.hop"));
    assert.deepEqual(await table.moves(1, 16), ["D", "D", "D", "D"]);
  };
  assert.equal(await roundTrips(first), 3);
  assert.ok(table.bytesFetched > 700_000 && table.bytesFetched < 800_000, `${table.bytesFetched} bytes`);
  assert.equal(await roundTrips(() => table.path(1, 9999)), 0);
  const pairs = await heldPairs(table, 20);
  for (const [at, { path }] of hopq(dslr, pairs, "path").entries()) {
    assert.equal(
      await roundTrips(async () => assert.deepEqual((await table.path(...pairs[at])).map(String), path)),
      1,
    );
  }
});

test("a first distance from hub lists takes five round trips at most, and few of the table's bytes", async () => {
  for (const [label, mostTrips] of [
    [(junction) => junction, 4],
    [(junction) => `junction ${junction}`, 5],
  ]) {
    const path = generateCity(label);
    files["city.hop"] = readFileSync(path);
    const pair = [label(17), label(9000)];
    const [expected] = hopq(path, [pair], "path");
    let table;
    const trips = await roundTrips(async () => {
      table = await open(host.url("city.hop"));
      assert.equal(await table.distance(...pair), expected.distance);
    });
    assert.ok(trips <= mostTrips, `${trips} round trips`);
    assert.ok(table.bytesFetched < 200_000, `${table.bytesFetched} of ${table.info.fileBytes} bytes`);
    const more = await roundTrips(async () =>
      assert.deepEqual((await table.path(...pair)).map(String), expected.path),
    );
    assert.ok(more <= expected.path.length, `${more} round trips for ${expected.path.length} states`);
  }
});

test("a large index is read by block", async () => {
  files["large.hop"] = generateBytes("dslr-6", "--targets", "16");
  const table = await open(host.url("large.hop"));
  assert.deepEqual(await table.path(1, 16), [1, 2, 4, 8, 16]);
  assert.ok(table.bytesFetched < table.info.fileBytes / 50, `${table.bytesFetched} bytes`);
});

test("the cache keeps what is used, up to its bound", async () => {
  const table = await open(host.url("small.hop"), { cacheBytes: 10_000 });
  for (let source = 0; source < 40; source++) {
    assert.equal(await roundTrips(() => table.distance(source, 0)), 1);
    if (source > 20) await table.distance(20, 0);
  }
  assert.equal(await roundTrips(() => table.distance(20, 0)), 0);
  assert.equal(await roundTrips(() => table.distance(21, 0)), 1);
});

test("equal requests share a fetch", async () => {
  const table = await open(host.url("small.hop"));
  host.requests = 0;
  assert.deepEqual(await Promise.all([2, 4, 8].map((target) => table.distance(1, target))), [1, 2, 3]);
  assert.equal(host.requests, 1);
});

test("a signal aborts its own call, and the fetch once no other call waits", async () => {
  const table = await open(host.url("small.hop"));
  const [one, other] = [new AbortController(), new AbortController()];
  const aborted = table.distance(1, 16, one);
  const kept = table.distance(1, 8);
  one.abort();
  await assert.rejects(aborted, { name: "AbortError" });
  assert.equal(await kept, 3);

  const stalled = new Promise((resolve) => (host.override = (request, response) => resolve(response)));
  const alone = assert.rejects(table.distance(2, 16, other), { name: "AbortError" });
  const closed = once(await stalled, "close");
  other.abort();
  await Promise.all([alone, closed]);
  await assert.rejects(open(host.url("small.hop"), { signal: AbortSignal.timeout(20) }), {
    name: "TimeoutError",
  });
  host.override = undefined;
  assert.equal(await table.distance(2, 16), 3);
});

test("the URL is the one that was given, whatever becomes of it", async () => {
  const url = new URL(host.url("small.hop"));
  const table = await open(url);
  url.pathname = "/sound/none.hop";
  assert.equal(await table.distance(1, 16), 4);
});
