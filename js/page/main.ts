// Opens the table that the address names, or one that is dropped, and answers its pairs.

import { type Label, open, type Table } from "hoptable";

import { currentPlace, goTo, linkTo, type Place } from "./address.js";
import { showBusy, showDistance, showMessage, showProblem, showRoute, showSolution } from "./answer.js";
import { completeAsTyped } from "./combobox.js";
import { byId } from "./dom.js";
import * as fields from "./form.js";
import { explanation, facts, listed, size } from "./wording.js";

const SUGGESTIONS = 5;

const { form, source, target } = fields;
const picker = byId("file", HTMLInputElement);
const notice = byId("notice", HTMLElement);

/** The table on the screen. Questions wait for it, so they can be asked while it opens. */
let shown: { input: Place["input"]; table: Promise<Table> };
let latest = new AbortController();
let lastFile: File | undefined;

type Task = (table: Table, signal: AbortSignal) => Promise<void>;

/** Runs `task` in place of any that is under way, and shows its failure. */
async function attempt(task: Task): Promise<void> {
  latest.abort();
  const { signal } = (latest = new AbortController());
  showBusy();
  let table;
  try {
    table = await shown.table;
    signal.throwIfAborted();
    await task(table, signal);
  } catch (error) {
    if (!signal.aborted) showProblem(error);
  }
  if (!signal.aborted) showTraffic(table);
}

function showTraffic(table: Table | undefined): void {
  byId("traffic", HTMLElement).hidden = !table;
  if (!table) return;
  const { bytesFetched, info } = table;
  byId("share-fetched", HTMLProgressElement).value = bytesFetched / info.fileBytes;
  byId("fetched", HTMLElement).textContent =
    `Fetched ${size(bytesFetched)} of a table of ${size(info.fileBytes)}.`;
}

function showHeading(table: Table | undefined): void {
  document.title = table ? `${table.info.puzzle}: shortest paths` : "Shortest paths";
  byId("name", HTMLElement).textContent = table?.info.puzzle ?? "Explore a table";
  byId("facts", HTMLElement).textContent = table ? facts(table.info) : "";
  showTraffic(table);
}

/** Puts the table that `opening` will give on the screen. */
function showTable(input: Place["input"], opening: Promise<Table>): void {
  const own = (shown = { input, table: opening });
  notice.hidden = true;
  form.hidden = false;
  // Nobody else could follow a link to a file on this device.
  fields.share.hidden = input instanceof File;
  showHeading(undefined);
  showMessage("Opening…", "");
  opening.then(
    (table) => {
      if (shown !== own) return;
      showHeading(table);
      fields.fitForm(table.info);
    },
    () => {
      if (shown === own) form.hidden = true;
    },
  );
}

/** Answers the pair in the fields, or a random one if they are empty. */
function start(): void {
  const hasTyped = fields.watchTyping();
  void attempt(async (table, signal) => {
    if (!source.value && !target.value) await drawPair(table, signal, hasTyped);
    if (hasTyped()) invite(table);
    else await answer(table, signal, false);
  });
}

/** Shows the history's current entry. */
function arrive(reopens: boolean): void {
  const place = currentPlace();
  if (reopens) showTable(place.input, open(place.input));
  fields.fill(place);
  start();
}

/** Opens a visitor's file. The table on the screen stays until that has worked. */
async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  lastFile = file;
  const hasTyped = fields.watchTyping();
  try {
    const table = await open(file);
    if (lastFile !== file) return;
    goTo({ input: file, from: "", to: "" }, true);
    showTable(file, Promise.resolve(table));
    if (!hasTyped()) fields.fill(currentPlace());
    start();
  } catch (error) {
    notice.textContent = `Could not open “${file.name}”. ${explanation(error)}`;
    notice.hidden = false;
  }
}

async function drawPair(table: Table, signal: AbortSignal, hasTyped: () => boolean): Promise<void> {
  const [from = "", to = ""] = (await table.randomPair({ signal }))?.map(String) ?? [];
  if (!hasTyped()) fields.fill({ from, to: table.info.labels === "position" ? "" : to });
}

function invite(table: Table): void {
  if (table.info.labels === "position") showMessage("Type a scramble", "Or take a random one.");
  else showMessage("Pick two states", "Type a source and a target, or take a random pair.");
}

/** Answers the pair in the fields. If `isAsked`, the visitor chose it, and Back returns to the pair before. */
async function answer(table: Table, signal: AbortSignal, isAsked = true): Promise<void> {
  const isPuzzle = table.info.labels === "position";
  const inputs = isPuzzle ? [source] : [source, target];
  const pair = fields.typedPair();
  const isComplete = inputs.every((input) => input.value.trim() !== "");
  if (isComplete) goTo({ input: shown.input, ...pair }, isAsked);

  const readings = await Promise.all(inputs.map((input) => readingsOf(table, input.value, signal)));
  for (const [at, input] of inputs.entries()) {
    input.ariaInvalid = String(input.value !== "" && readings[at]?.length !== 1);
  }
  const unclear = readings.find((labels) => labels.length > 1);
  if (unclear) {
    showMessage("Which one?", `The table has ${listed(unclear)}, which differ only in case.`);
  } else if (!isComplete) {
    invite(table);
  } else if (isPuzzle) {
    showSolution(await table.route(pair.from, "solved", { signal }));
  } else {
    await answerPair(table, readings[0]?.[0] ?? pair.from, readings[1]?.[0] ?? pair.to, signal);
  }
}

/** The labels that `typed` may mean: itself, or else those that differ from it only in case. */
async function readingsOf(table: Table, typed: string, signal: AbortSignal): Promise<Label[]> {
  return (await table.has(typed, { signal })) ? [typed] : table.ignoringCase(typed, { signal });
}

async function answerPair(table: Table, from: Label, to: Label, signal: AbortSignal): Promise<void> {
  const distance = await table.distance(from, to, { signal });
  // A long path takes many more round trips than its distance, which is shown meanwhile.
  if (distance !== null) showDistance(distance, table.info);
  const route = distance === null ? null : await table.route(from, to, { signal });
  if (route) showRoute(route, table.info);
  else showMessage("No path", `No moves lead from “${String(from)}” to “${String(to)}”.`);
}

async function suggest(input: HTMLInputElement, typed: string, signal: AbortSignal): Promise<string[]> {
  const table = await shown.table;
  if (table.info.labels === "position") return [];
  const [as, otherInput] = input === source ? (["source", target] as const) : (["target", source] as const);
  const [other] = await readingsOf(table, otherInput.value, signal);
  const labels = await table.startingWith(typed, SUGGESTIONS, { ignoreCase: true, as, other, signal });
  showTraffic(table);
  return labels.map(String);
}

function onClick(id: string, listener: () => unknown): void {
  byId(id, HTMLButtonElement).addEventListener("click", listener);
}

function ask(): void {
  notice.hidden = true;
  void attempt(answer);
}

for (const input of [source, target]) {
  completeAsTyped(
    input,
    (typed, signal) => suggest(input, typed, signal),
    () => {
      fields.pairChanged();
      ask();
    },
  );
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  ask();
});
onClick("swap", () => {
  fields.fill({ from: target.value, to: source.value });
  ask();
});
onClick("random", () => {
  const hasTyped = fields.watchTyping();
  void attempt(async (table, signal) => {
    await drawPair(table, signal, hasTyped);
    if (hasTyped()) invite(table);
    else await answer(table, signal);
  });
});
onClick("share", () => fields.copyLink(() => linkTo({ input: shown.input, ...fields.typedPair() })));
onClick("retry", () => {
  showTable(shown.input, open(shown.input));
  start();
});
addEventListener("popstate", () => {
  arrive(currentPlace().input !== shown.input);
});

onClick("choose", () => {
  picker.click();
});
picker.addEventListener("change", () => {
  void openFile(picker.files?.[0]);
  picker.value = "";
});
for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") void openFile(event.dataTransfer.files[0]);
  });
}

arrive(true);
