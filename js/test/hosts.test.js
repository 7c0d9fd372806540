// Hosts that misbehave, for a moment or for good.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { open } from "hoptable";

import { serve } from "./server.js";
import { failure, generateBytes } from "./support.js";

const small = generateBytes("dslr-3");
/** The header alone decides whether a table is too large, so its start will do. */
const large = generateBytes("dslr").subarray(0, 1 << 20);
const ring = (...moves) => generateBytes("--edges", ["source,target", ...moves], "--name", "ring");
const rings = [ring("a,b", "b,c", "c,a"), ring("a,c", "c,b", "b,a")];

/** Runs `body` with a host of its own. */
function hosted(name, body) {
  test(name, async (context) => {
    const files = { "small.hop": small, "large.hop": large };
    const host = await serve(files);
    context.after(host.close);
    await body(host, files);
  });
}

const status = (code, retryAfter) => (request, response) =>
  response.writeHead(code, retryAfter === undefined ? {} : { "Retry-After": retryAfter }).end();
const whole = (bytes) => (request, response) => response.end(bytes);

/** Each fault, and what it is called if it lasts. */
const FAULTS = {
  "a 429": [status(429, "0"), failure("host", /answered 429/)],
  "a 503": [status(503), failure("host", /answered 503/)],
  "a lost connection": [(request, response) => response.destroy(), failure("host", /could not fetch/)],
  "a reply that breaks off": [
    (request, response) => response.writeHead(206).write("x", () => response.destroy()),
    failure("host", /broke off/),
  ],
  "another range": [
    (request, response) => response.writeHead(206, { "Content-Range": "bytes 7-7/9" }).end("x"),
    failure("host", /spoils their ranges/),
  ],
  "the start of the table": [whole(small.subarray(0, 5000)), failure("damaged", /5000 bytes/)],
};
const LATER_FAULTS = {
  "a sign-in page": [whole("<html>Sign in</html>"), failure("host", /sign-in page/)],
  "an empty reply": [whole(""), failure("host", /something else/)],
};

// Most of these tests only wait between attempts, so they wait together.
describe("a host", { concurrency: true }, () => {
  for (const [name, [fault, expected]] of Object.entries(FAULTS)) {
    hosted(`that opens with ${name} is asked again, for a range`, async (host) => {
      host.failNext(fault);
      const table = await open(host.url("small.hop"));
      assert.equal(await table.distance(1, 16), 4);
      assert.ok(table.bytesFetched < small.length / 4);
      host.override = fault;
      await assert.rejects(open(host.url("small.hop")), expected);
    });
  }

  for (const [name, [fault, expected]] of Object.entries({ ...FAULTS, ...LATER_FAULTS })) {
    hosted(`that later sends ${name} does no lasting harm`, async (host) => {
      const table = await open(host.url("small.hop"));
      host.failNext(fault);
      assert.equal(await table.distance(1, 16), 4);
      host.override = fault;
      await assert.rejects(table.distance(2, 16), expected);
      host.override = undefined;
      assert.equal(await table.distance(2, 16), 3);
    });
  }

  hosted("that sends wrong bytes, in a range or whole, is asked afresh by the next call", async (host) => {
    const table = await open(host.url("small.hop"));
    const zeros = (request, response) => response.writeHead(206).end(Buffer.alloc(1000));
    for (const [source, fault] of [zeros, whole(Buffer.from(small).fill(1, 4096))].entries()) {
      host.failNext(fault);
      await assert.rejects(table.distance(source + 1, 16), failure("damaged"));
      assert.equal(await table.distance(source + 1, 16), 4 - source);
    }
  });

  hosted("is left alone for as long as Retry-After says, in seconds or by a date", async (host) => {
    const inTwoSeconds = () => new Date(Date.now() + 2000).toUTCString();
    for (const retryAfter of [() => "1", inTwoSeconds]) {
      const start = performance.now();
      host.failNext(status(503, retryAfter()));
      await open(host.url("small.hop"));
      assert.ok(performance.now() - start > 900);
    }
  });

  hosted("that refuses, or asks for an hour, is asked only once", async (host) => {
    for (const [code, retryAfter] of [[403], [404], [429, "3600"]]) {
      [host.override, host.requests] = [status(code, retryAfter), 0];
      await assert.rejects(open(host.url("small.hop")), failure("host", new RegExp(`answered ${code}`)));
      assert.equal(host.requests, 1);
    }
  });

  hosted("is not waited for after an abort", async (host) => {
    const controller = new AbortController();
    host.override = (request, response) =>
      status(503, "25")(request, response).on("close", () => controller.abort());
    await assert.rejects(open(host.url("small.hop"), controller), { name: "AbortError" });
  });

  hosted("that falls silent, before its reply or in it, is given up", async (host) => {
    for (const fault of [() => {}, (request, response) => response.writeHead(206).write("x")]) {
      host.override = fault;
      await assert.rejects(
        open(host.url("small.hop"), { timeout: 50 }),
        failure("host", /nothing for 0.05 s/),
      );
    }
  });

  hosted("that shortens ranges is asked for the rest", async (host) => {
    const table = await open(host.url("small.hop", "shortens-ranges"));
    assert.deepEqual(await table.path(1, 16), [1, 2, 4, 8, 16]);
    assert.ok(table.bytesFetched < small.length / 4);
  });

  hosted("that shortens ranges cannot join one table's index to another's checksums", async (host, files) => {
    files["ring.hop"] = rings[0];
    const replace = (request, response, answer) => {
      files["ring.hop"] = rings[1];
      answer();
    };
    host.failNext((request, response, answer) => answer(), replace);
    const table = await open(host.url("ring.hop", "shortens-ranges"));
    assert.deepEqual(await table.path("a", "b"), ["a", "c", "b"]);
  });

  for (const [kind, cause] of [
    ["ignores-ranges", /ignores range/],
    ["gzips-whole", /compresses/],
    ["gzips-ranges", /compresses/],
  ]) {
    hosted(`that ${kind} gives a small table whole, and a large one is refused`, async (host) => {
      const table = await open(host.url("small.hop", kind));
      host.requests = 0;
      assert.equal(await table.distance(1, 16), 4);
      assert.equal(host.requests, 0);
      await assert.rejects(open(host.url("large.hop", kind)), failure("too-large", cause));
    });
  }

  hosted("that has a page of HTML, an empty file or one cut short is said to", async (host, files) => {
    await assert.rejects(open(host.url("small.hop", "sends-html")), failure("not-a-table", /HTML.*raw file/));
    await assert.rejects(open("table.hop"), failure("host", /openFile/));
    files["empty.hop"] = Buffer.of();
    await assert.rejects(open(host.url("empty.hop")), failure("not-a-table"));
    for (const length of [1000, small.length - 1]) {
      files["cut.hop"] = small.subarray(0, length);
      await assert.rejects(open(host.url("cut.hop")), failure("damaged", /bytes where it should have/));
    }
  });
});
