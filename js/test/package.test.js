// What the package holds, and the docs' recipes as they are written.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { serve } from "./server.js";
import { checkout, scratch } from "./support.js";

const root = dirname(dirname(fileURLToPath(import.meta.resolve("hoptable"))));

test("it depends on nothing", () => {
  assert.equal(JSON.parse(readFileSync(join(root, "package.json"))).dependencies, undefined);
  assert.doesNotMatch(
    readFileSync(join(root, "dist/index.js"), "utf8"),
    /^import |\bimport\(|Worker|WebAssembly/m,
  );
});

test("it names its code and its types for tools that do not read `exports`", () => {
  const { main, types, exports } = JSON.parse(readFileSync(join(root, "package.json")));
  assert.deepEqual({ types, default: main }, exports["."]);
});

test("each console.log of the docs prints what its comment shows", async (context) => {
  const text = ["docs/javascript.md", "js/README.md"]
    .map((page) => readFileSync(join(checkout, page), "utf8"))
    .join("");
  const blocks = (language) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => match[1]);
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(root, join(scratch, "node_modules/hoptable"));
  symlinkSync(join(checkout, "data"), join(scratch, "data"));
  // CI runs the commands for npm itself.
  for (const commands of blocks("sh").filter((block) => !block.includes("npm "))) {
    execFileSync("sh", ["-ec", commands], { cwd: scratch, stdio: "pipe" });
  }

  const files = { "primes-4.hop": readFileSync(join(checkout, "data/primes-4.hop")) };
  for (const name of readdirSync(scratch).filter((name) => name.endsWith(".hop"))) {
    files[name] = readFileSync(join(scratch, name));
  }
  const host = await serve(files);
  context.after(host.close);
  assert.ok(blocks("js").length >= 4);
  for (const script of blocks("js")) {
    const local = script.replaceAll("https://example.com/", host.url(""));
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", local], {
      cwd: scratch,
    });
    const shown = [...script.matchAll(/console\.log\(.*\/\/ (.*)/g)].map((match) => match[1]);
    assert.deepEqual(stdout.trimEnd().split("\n"), shown);
  }
});
