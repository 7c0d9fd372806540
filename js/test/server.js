// A static host on the loopback interface, with the faults that real ones have.

import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const gzipped = new WeakMap();

function gzip(bytes) {
  if (!gzipped.has(bytes)) gzipped.set(bytes, gzipSync(bytes, { level: 1 }));
  return gzipped.get(bytes);
}

function sendRange(request, response, bytes, mostBytes = Infinity) {
  const [, first, last] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "")?.map(Number) ?? [];
  if (first === undefined) return response.end(bytes);
  if (first >= bytes.length) return response.writeHead(416).end();
  const part = bytes.subarray(first, Math.min(last + 1, first + mostBytes));
  response.writeHead(206, { "Content-Range": `bytes ${first}-${first + part.length - 1}/${bytes.length}` });
  response.end(part);
}

/** How a file is sent, by the first part of its URL. No host lets another origin see its headers. */
const HOSTS = {
  sound: sendRange,
  "shortens-ranges": (request, response, bytes) => sendRange(request, response, bytes, 1500),
  "ignores-ranges": (request, response, bytes) => response.end(bytes),
  "gzips-whole": (request, response, bytes) =>
    response.setHeader("Content-Encoding", "gzip").end(gzip(bytes)),
  "gzips-ranges": (request, response, bytes) =>
    sendRange(request, response.setHeader("Content-Encoding", "gzip"), gzip(bytes)),
  "sends-html": (request, response) => response.end("\n<!doctype html><title>Home</title>"),
  "lacks-cors": (request, response, bytes) => {
    response.removeHeader("Access-Control-Allow-Origin");
    sendRange(request, response, bytes);
  },
};

/**
 * Serves `files`, which maps names to bytes and may change. While `override` is set, it answers instead,
 * and may call its third argument for the usual answer.
 */
export async function serve(files) {
  const host = { requests: 0, override: undefined };
  const server = createServer((request, response) => {
    const [, kind, name] = new URL(request.url, "http://localhost").pathname.split("/");
    host.requests++;
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Content-Type", TYPES[extname(name ?? "")] ?? "application/octet-stream");
    // The tag is weak, and outlives a replacement, so it tells a reader nothing.
    response.setHeader("ETag", 'W/"table"').setHeader("Cache-Control", "max-age=600");
    const answer = () =>
      files[name] ? HOSTS[kind](request, response, files[name]) : response.writeHead(404).end();
    if (host.override) host.override(request, response, answer);
    else answer();
  });
  // An idle connection that is closed as it is reused costs a retry, which would upset the counts of requests.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = (name, kind = "sound") => `http://127.0.0.1:${server.address().port}/${kind}/${name}`;
  /** Has each of `faults` answer one of the next requests. */
  host.failNext = (...faults) => {
    host.override = (request, response, answer) => (faults.shift() ?? answer)(request, response, answer);
  };
  host.close = () => server.close().closeAllConnections();
  return host;
}

/** The round trips that `work` takes: the times that it starts a request while none is under way. */
export async function roundTrips(work) {
  const { fetch } = globalThis;
  let [trips, underWay] = [0, 0];
  globalThis.fetch = (...request) => {
    if (underWay++ === 0) trips++;
    return fetch(...request).finally(() => underWay--);
  };
  await work().finally(() => (globalThis.fetch = fetch));
  return trips;
}
