// Runs tests of the page in headless browsers, each at a desktop's width and at a phone's.
// CHROMIUM and FIREFOX name the programs, if they are not on PATH. BROWSERS=chromium runs only that one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe } from "node:test";

import { chromium, firefox } from "playwright-core";

import { serve } from "../server.js";
import { checkout } from "../support.js";

const onPath = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]);

export const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? String(onPath("chromium")).trim(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
      ],
    }),
  // This drives a stock Firefox. playwright-core is pinned, since 1.65 sends commands that Firefox 153 lacks.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? String(onPath("firefox-esr", "firefox")).trim(),
    }),
};
const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 667 } };

/** The built page's files, by name. */
export function siteFiles() {
  const site = join(checkout, "js/site");
  const names = readdirSync(site).filter((name) => name !== "table.hop");
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(site, name))]));
}

/**
 * Defines the tests of `onEachScreen`, and once for each browser those of `once`. Each is given a
 * visitor. The `tables` come from another origin than the page, as they do from a bucket.
 */
export function inBrowsers(tables, onEachScreen, once) {
  for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHERS)) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await LAUNCHERS[name]()));
      after(() => browser.close());
      for (const [screen, viewport] of Object.entries(SCREENS)) {
        describe(screen, () => {
          const visitor = new Visitor(tables, viewport);
          before(() => visitor.arrive(browser));
          afterEach(() => visitor.tidy());
          after(() => visitor.leave());
          onEachScreen(visitor);
          if (screen === "desktop") once(visitor);
        });
      }
    });
  }
}

class Visitor {
  site = siteFiles();
  #errors = [];

  constructor(tables, viewport) {
    Object.assign(this, { tables, viewport });
  }

  async arrive(browser) {
    [this.pageHost, this.tableHost] = [await serve(this.site), await serve(this.tables)];
    this.page = await (await browser.newContext({ viewport: this.viewport })).newPage();
    this.page.setDefaultTimeout(120_000);
    // Firefox also reports a request that CORS forbids in this way.
    this.page.on("pageerror", (error) => /Cross-Origin/.test(error.stack) || this.#errors.push(error));
    // The page's timers stand still, so that a busy machine is not taken for a silent host.
    await this.page.addInitScript(() => {
      const timers = new Map();
      window.setInterval = (call) => timers.set(call, call) && call;
      window.clearInterval = (call) => timers.delete(call);
      window.letTimePass = () => timers.forEach((call) => call());
    });
  }

  tidy() {
    this.pageHost.override = this.tableHost.override = undefined;
    delete this.site["table.hop"];
    assert.deepEqual(this.#errors.splice(0), []);
  }

  async leave() {
    await this.page.context().close();
    this.pageHost.close();
    this.tableHost.close();
  }

  visit(name, from, to, kind) {
    const table = name && this.tableHost.url(name, kind);
    const query = new URLSearchParams(Object.entries({ table, from, to }).filter(([, value]) => value));
    return this.page.goto(`${this.pageHost.url("index.html")}?${query}`);
  }

  /** Holds back the tables' replies until the function that it gives is called. */
  holdReplies() {
    const held = [];
    this.tableHost.override = (request, response, answer) => held.push(answer);
    return () => {
      this.tableHost.override = undefined;
      for (const answer of held) answer();
    };
  }

  field = (name) => this.page.getByRole("combobox", { name });
  button = (name) => this.page.getByRole("button", { name });
  texts = (selector) => this.page.locator(selector).allTextContents();
  pair = async () => [await this.field("From").inputValue(), await this.field("To").inputValue()];

  /** Waits for an answer that has `text`. */
  reads(text) {
    return this.page.locator("#answer[aria-busy=false]").filter({ hasText: text }).waitFor();
  }

  /** Waits for a path with just these states. */
  seesPath(...labels) {
    return this.#sees(".label", labels);
  }

  isOffered(...labels) {
    return this.#sees("[role=option]", labels);
  }

  #sees(selector, texts) {
    // The page's policy forbids the `eval` that waitForFunction needs in Firefox.
    return this.page.evaluate(
      async ([selector, expected]) => {
        const found = () =>
          JSON.stringify([...document.querySelectorAll(selector)].map((item) => item.textContent));
        for (let turn = 0; found() !== JSON.stringify(expected); turn++) {
          if (turn === 6000) throw new Error(`the page has ${found()}, and not ${expected}`);
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
      },
      [selector, texts],
    );
  }

  async ask(from, to) {
    await this.field("From").fill(from);
    await this.field("To").fill(to);
    await this.page.keyboard.press("Enter");
  }

  drop(name, bytes) {
    return this.page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, [...bytes]],
    );
  }
}
