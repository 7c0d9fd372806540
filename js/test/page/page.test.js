// The page, as a visitor uses it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { checkout, fixture, generateBytes } from "../support.js";
import { inBrowsers } from "./browsers.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const STATION = "Hauptbahnhof Nord, platform 12";
const edges = (lines, ...options) => generateBytes("--edges", lines, ...options);
const trams = ["from,to,move,weight", "Dock,Mill,tram,0.1", "Mill,Harbour,bus,0.2", "Harbour,PARK,foot,1"];
const sparse = ["source,target", ...Array.from({ length: 400 }, (_, at) => `a${at},b${at}`)];
const halts = [1, 2, 3, 4, 5, 6].map((halt) => `Dock,Halt ${halt},bus,1`);
const tables = {
  "primes.hop": readFileSync(join(checkout, "data/primes-4.hop")),
  "large.hop": generateBytes("dslr").subarray(0, 1 << 20),
  "dslr.hop": generateBytes("dslr-3"),
  "words.hop": readFileSync(fixture("format-1/words.hop")),
  "trams.hop": edges(
    [...trams, "Mill,Park,bus,1", `Park,"${STATION}",bus,1`, ...halts],
    "--weighted",
    "--name",
    "Trams",
  ),
  "city.hop": edges(
    ["from,to,minutes,km,<i>toll", "a,c,10,3,0", "a,b,3,2.5,1", "b,c,4,4.25,2", "a,z,1,1,0", "z,c,1,1,0"],
    ...[
      "--weight",
      "minutes",
      "--along",
      "km",
      "--along",
      "<i>toll",
      "--no-through",
      "z",
      "--layout",
      "hubs",
    ],
  ),
  "wheel.hop": generateBytes("--puzzle", ["A := (1,5,4,3,2);", "B := (1,3,2);"]),
  "sparse.hop": edges(sparse),
  "partial.hop": edges(sparse, "--targets", Array.from({ length: 20 }, (_, at) => `b${300 + at}`).join()),
  "markup.hop": edges(["source,target,move", `${MARKUP},${"long".repeat(40)},<b>go</b>`], "--name", MARKUP),
};

function onEachScreen(visitor) {
  const { field, button, texts, pair } = visitor;

  test("a pair is completed and asked by keyboard alone, with Enter or with Tab", async () => {
    const { keyboard } = visitor.page;
    await visitor.visit("primes.hop", "1009", "1009");
    await visitor.reads("0 moves");
    await field("From").fill("103");
    await visitor.isOffered("1031", "1033", "1039");
    for (const key of ["ArrowDown", "ArrowDown", "Tab", "Tab"]) await keyboard.press(key);
    await keyboard.type("817");
    await visitor.isOffered("8171", "8179");
    for (const key of ["ArrowUp", "Enter"]) await keyboard.press(key);
    await visitor.seesPath("1033", "1733", "3733", "3739", "3779", "8779", "8179");
    assert.match((await texts("#fetched"))[0], /^Fetched \d+(\.\d)? kB of a table of 1.21 MB/);
  });

  test("Back and Forward go through the pairs that were asked, and through a dropped table's", async () => {
    const go = (steps) => visitor.page.evaluate((steps) => history.go(steps), steps);
    await visitor.visit("dslr.hop", "1", "2");
    await visitor.seesPath("1", "2");
    await visitor.ask("3", "6");
    await visitor.seesPath("3", "6");
    await button("Swap").click();
    await visitor.seesPath("6", "5", "4", "3");
    await visitor.drop("trams.hop", tables["trams.hop"]);
    await visitor.reads("least distance");
    await visitor.ask("Dock", "Dock");
    await visitor.seesPath("Dock");
    await visitor.ask("Dock", "Mill");
    await visitor.seesPath("Dock", "Mill");
    for (const [steps, path] of [
      [-1, ["Dock"]],
      [-2, ["6", "5", "4", "3"]],
      [-1, ["3", "6"]],
      [-1, ["1", "2"]],
      [1, ["3", "6"]],
    ]) {
      await go(steps);
      await visitor.seesPath(...path);
      assert.deepEqual(await pair(), [path[0], path.at(-1)]);
    }
  });

  test("labels, buttons and the way to open a table stay in view beside completions", async () => {
    await visitor.visit("trams.hop", "Dock", STATION);
    await visitor.reads("least distance");
    await field("From").fill("ha");
    await visitor.isOffered("Halt 1", "Halt 2", "Halt 3", "Halt 4", "Halt 5");
    const hidden = await visitor.page.evaluate(() =>
      [...document.querySelectorAll("header button, form :is(button, input)")]
        .filter((control) => {
          const { left, right, top, bottom } = control.getBoundingClientRect();
          const isSeen = (y) => control.contains(document.elementFromPoint((left + right) / 2, y));
          return !isSeen(top + 2) || !isSeen(bottom - 2) || control.scrollWidth > control.clientWidth;
        })
        .map((control) => control.id),
    );
    assert.deepEqual(hidden, []);
    await button("Find path").click();
    await visitor.reads("“ha” is not a state");
    await visitor.isOffered();
  });

  test("case is ignored where that is not ambiguous", async () => {
    await visitor.visit("trams.hop", "dock", "HARBOUR");
    await visitor.seesPath("Dock", "Mill", "Harbour");
    await visitor.reads(/0\.3\s*is the least distance, in 2 moves/);
    assert.deepEqual(await texts(".name, .weight, .so-far"), [
      "0",
      "tram",
      "+0.1",
      "0.1",
      "bus",
      "+0.2",
      "0.3",
    ]);
    await field("From").fill("har");
    await visitor.isOffered("Harbour");
    await visitor.page.getByRole("option").click();
    await visitor.seesPath("Harbour");
    await visitor.ask("Mill", "park");
    await visitor.reads(/“Park” and “PARK”|“PARK” and “Park”/);
    await visitor.ask("Mill", "Park");
    await visitor.seesPath("Mill", "Park");
  });

  test("what is typed while a table opens, or while a pair is drawn, stays", async () => {
    let release = visitor.holdReplies();
    await visitor.visit("dslr.hop");
    await field("From").fill("12");
    release();
    await visitor.reads("Pick two states");
    assert.deepEqual(await pair(), ["12", ""]);

    release = visitor.holdReplies();
    await button("Random pair").click();
    await field("To").fill("24");
    release();
    await visitor.reads("Pick two states");
    assert.deepEqual(await pair(), ["12", "24"]);

    release = visitor.holdReplies();
    await visitor.visit("dslr.hop");
    await visitor.ask("5", "10");
    release();
    await visitor.seesPath("5", "10");
  });

  test("a file that is no table leaves the open one, and is named in plain words", async () => {
    const notice = visitor.page.getByRole("alert");
    await visitor.visit("dslr.hop", "1", "2");
    await visitor.seesPath("1", "2");
    for (const [content, cause] of [
      ["from,to", /“notes”. This is not a hoptable table[^`]*$/],
      ["version https://git-lfs", /Git LFS pointer[^`]*$/],
      [Buffer.from(tables["words.hop"]).fill(1, 300, 310), /damaged/],
    ]) {
      await visitor.drop("notes", Buffer.from(content));
      await notice.filter({ hasText: cause }).waitFor();
      await visitor.seesPath("1", "2");
    }
    await visitor.ask("2", "4");
    await visitor.seesPath("2", "4");
    assert.match(await visitor.page.evaluate(() => location.search), /dslr.hop&from=2&to=4$/);
  });

  test("a table.hop that is missing, damaged or never sent is said to be, and can be tried again", async () => {
    await visitor.visit();
    await visitor.reads("answered 404");
    visitor.site["table.hop"] = Buffer.from("<html>");
    await button("Try again").click();
    await visitor.reads("page of HTML");
    visitor.site["table.hop"] = tables["words.hop"].subarray(0, -1);
    await button("Try again").click();
    await visitor.reads("The file is damaged");
    const asked = new Promise((resolve) => (visitor.pageHost.override = resolve));
    await button("Try again").click();
    await asked;
    await visitor.page.evaluate(() => window.letTimePass());
    await visitor.reads("sent nothing for 15 seconds");
    [visitor.pageHost.override, visitor.site["table.hop"]] = [undefined, tables["words.hop"]];
    await button("Try again").click();
    await visitor.reads("No path is shorter");
  });

  test("the link that is copied, and the button's word, are those of the pair on the screen", async () => {
    await visitor.visit("dslr.hop", "1", "2");
    await visitor.seesPath("1", "2");
    for (const change of [() => button("Swap").click(), () => field("To").fill("4")]) {
      await button("Copy link").click();
      await button("Copied").waitFor();
      await change();
      assert.deepEqual(await texts("#share"), ["Copy link"]);
    }
    await button("Copy link").click();
    await button("Copied").waitFor();
    await field("From").fill("");
    await visitor.page.keyboard.press("ControlOrMeta+v");
    await visitor.page.goto((await pair())[0]);
    await visitor.seesPath("2", "4");
  });

  test("completions and random pairs have answers, in a partial table and in a sparse one", async () => {
    await visitor.visit("partial.hop", "a1", "b1");
    await visitor.reads("no paths to “b1”, only those to “b300”");
    await field("To").fill("b31");
    await visitor.isOffered("b310", "b311", "b312", "b313", "b314");
    await field("To").fill("b319");
    await field("From").fill("a");
    await visitor.isOffered("a319");
    for (const name of ["partial.hop", "sparse.hop"]) {
      await visitor.visit(name, "b300", "b301");
      await visitor.reads("No moves lead from “b300” to “b301”");
      await button("Random pair").click();
      await visitor.reads("1 move");
    }
  });

  test("a city shows its distance, its path and its second costs", async () => {
    await visitor.visit("city.hop", "a", "c");
    await visitor.seesPath("a", "b", "c");
    assert.deepEqual(await texts("#headline, dt, dd"), ["7", "km", "6.75", "<i>toll", "3"]);
  });

  test("a puzzle has one field, for a scramble", async () => {
    await visitor.visit("wheel.hop");
    await visitor.reads("No solution is shorter");
    assert.equal(await field().count(), 1);
    assert.equal(await field().getAttribute("autocapitalize"), "characters");
    for (const [typed, answer] of [
      ["A B A2 B'", /2 moves.*B' A /s],
      ["2,1,3,4,5", "cannot solve that position"],
      ["A Q", "“Q” is not one of its moves, which are A B."],
      ["A A'", "Solved"],
    ]) {
      await field("Scramble").fill(typed);
      await button("Solve").click();
      await visitor.reads(answer);
    }
    await button("Random scramble").click();
    await visitor.reads("No solution is shorter");
  });

  test("labels stay text, and long ones fit the screen", async () => {
    await visitor.visit("markup.hop", MARKUP, "long".repeat(40));
    await visitor.seesPath(MARKUP, "long".repeat(40));
    await field("From").fill("<");
    await visitor.isOffered(MARKUP);
    assert.equal(await visitor.page.locator("img[src=x], b").count(), 0);
    assert.ok(
      (await visitor.page.evaluate(() => document.documentElement.scrollWidth)) <= visitor.viewport.width,
    );
    await visitor.ask(MARKUP, "`a`");
    await visitor.reads("“`a`” is not a state");
    assert.equal(await field("To").getAttribute("aria-invalid"), "true");
  });
}

function inEachBrowser(visitor) {
  test("a file can be chosen", async () => {
    await visitor.visit();
    await visitor.page.locator("#file").setInputFiles(fixture("format-1/words.hop"));
    await visitor.reads("No path is shorter");
  });

  test("a file that is replaced on the server is refused, and then read anew", async () => {
    tables["ring.hop"] = edges(["source,target", "a,b", "b,c", "c,a"]);
    await visitor.visit("ring.hop", "a", "b");
    await visitor.seesPath("a", "b");
    tables["ring.hop"] = edges(["source,target", "a,c", "c,b", "b,a"]);
    await visitor.button("Swap").click();
    await visitor.reads("was replaced");
    await visitor.button("Try again").click();
    await visitor.seesPath("b", "a");
  });

  test("a relative URL still leads to its table after the page's address has changed", async () => {
    visitor.site["index.js"] = readFileSync(join(checkout, "js/dist/index.js"));
    visitor.site["dslr.hop"] = tables["dslr.hop"];
    await visitor.visit();
    const distance = await visitor.page.evaluate(async (module) => {
      const table = await (await import(module)).open("dslr.hop");
      history.pushState(null, "", "/some/other/place");
      return table.distance(1, 16);
    }, visitor.pageHost.url("index.js"));
    assert.equal(distance, 4);
  });

  for (const kind of ["ignores-ranges", "gzips-whole", "gzips-ranges"]) {
    test(`from a host that ${kind}, a small table works and a large one is refused`, async () => {
      await visitor.visit("dslr.hop", "1", "16", kind);
      await visitor.reads("4 moves");
      await visitor.visit("large.hop", "1", "16", kind);
      await visitor.reads(/limit of 32 MB.*honours Range/);
    });
  }

  test("a busy host and short ranges are borne, and a missing CORS header is named", async () => {
    visitor.tableHost.failNext((request, response) => response.writeHead(503).end());
    await visitor.visit("dslr.hop", "1", "16", "shortens-ranges");
    await visitor.seesPath("1", "2", "4", "8", "16");
    await visitor.visit("dslr.hop", "1", "16", "lacks-cors");
    await visitor.reads("Access-Control-Allow-Origin");
  });

  test("two local servers each show their own table, by range requests", async (run) => {
    const addresses = [];
    for (const named of [[], [fixture("format-1/words.hop")]]) {
      const server = spawn(process.execPath, ["scripts/serve.js", ...named], { cwd: join(checkout, "js") });
      run.after(() => server.kill());
      addresses.push(/http\S+/.exec((await once(server.stdout, "data"))[0])[0]);
    }
    for (const [at, size] of [/kB of a table of 1.21 MB/, /table of [\d.]+ kB/].entries()) {
      await visitor.page.goto(addresses[at]);
      await visitor.page.locator("#fetched", { hasText: size }).waitFor();
    }
  });
}

inBrowsers(tables, onEachScreen, inEachBrowser);
