// Serves the page on this machine, with the table that is named or else the four-digit primes.
// The table is read where it lies, so several servers can run side by side.

import { once } from "node:events";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, resolve } from "node:path";
import { pipeline } from "node:stream";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const USUAL_PORT = 8000;

const [named] = process.argv.slice(2);
// npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD.
const table = named ? resolve(process.env.INIT_CWD ?? ".", named) : "../data/primes-4.hop";
if (!statSync(table, { throwIfNoEntry: false })?.isFile()) {
  console.error(`There is no file ${table}.`);
  process.exit(2);
}
const files = new Map(readdirSync("site").map((name) => [`/${name}`, `site/${name}`]));
files.set("/", "site/index.html").set("/table.hop", table);

const server = createServer((request, response) => {
  // Another site could reach this server through a name of its own that leads to this machine.
  if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host)) return response.writeHead(403).end();
  const path = files.get(request.url.split("?")[0]);
  const size = path && statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return response.writeHead(404).end();
  response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
  const [, start, last] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range)?.map(Number) ?? [];
  const end = Math.min(last, size - 1);
  if (start > end) return response.writeHead(416).end();
  if (start !== undefined) response.writeHead(206, { "Content-Range": `bytes ${start}-${end}/${size}` });
  pipeline(createReadStream(path, start === undefined ? {} : { start, end }), response, () => {});
});

const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
await listen(USUAL_PORT).catch(() => listen(0));
console.log(`Open http://127.0.0.1:${server.address().port}/ and stop with Ctrl-C.`);
