// Draws the answer: a path, a puzzle's solution, or a message.

import type { Info, Route } from "hoptable";

import { byId, element } from "./dom.js";
import { counted, explanation, headline, isOfQuestion, number } from "./wording.js";

/** Longer words would not fit a phone as tiles. */
const MOST_TILES = 8;
/** A longer path would freeze the page, so its middle is left out. */
const MOST_STOPS = 2000;

const answer = byId("answer", HTMLElement);
const result = byId("result", HTMLElement);
const retry = byId("retry", HTMLButtonElement);

export function showBusy(): void {
  answer.ariaBusy = "true";
}

export function showMessage(title: string, detail: string, ...below: HTMLElement[]): void {
  answer.ariaBusy = "false";
  answer.classList.remove("problem");
  retry.hidden = true;
  byId("headline", HTMLElement).textContent = title;
  byId("detail", HTMLElement).textContent = detail;
  result.replaceChildren(...below);
}

export function showProblem(error: unknown): void {
  showMessage(headline(error), explanation(error));
  answer.classList.add("problem");
  retry.hidden = isOfQuestion(error);
}

export function showDistance(distance: number, info: Info): void {
  showMessage(info.weighted ? number(distance) : counted(distance, "move"), "Fetching the path…");
}

export function showSolution(route: Route | null): void {
  if (!route) {
    showMessage("No solution", "The table’s moves cannot solve that position.");
  } else if (route.moves.length === 0) {
    showMessage("Solved", "It needs no move.");
  } else {
    // The spaces keep the moves apart when they are copied.
    const moves = route.moves.flatMap(({ name }) => [element("bdi", "name", name ?? ""), " "]);
    showMessage(
      counted(route.distance, "move"),
      "No solution is shorter.",
      element("p", "solution", ...moves),
    );
  }
}

export function showRoute(route: Route, info: Info): void {
  const moves = counted(route.moves.length, "move");
  const below = [...(route.along ? [secondCosts(route.along)] : []), stops(route, info)];
  if (info.weighted) showMessage(number(route.distance), `is the least distance, in ${moves}.`, ...below);
  else
    showMessage(moves, route.moves.length > 0 ? "No path is shorter." : "You are already there.", ...below);
}

function secondCosts(sums: Record<string, number>): HTMLElement {
  const costs = Object.entries(sums).map(([name, sum]) =>
    element("div", "", element("dt", "", name), element("dd", "", number(sum))),
  );
  return element("dl", "second-costs", ...costs);
}

/** The path as a line of stops, each with the move that reaches it and the distance so far. */
function stops(route: Route, info: Info): HTMLElement {
  const labels = route.path.map(String);
  const hasTiles = !info.weighted && labels.length <= MOST_STOPS && isWordLadder(labels);
  const list = element("ol", hasTiles ? "path tiles" : "path");
  list.ariaLabel = "Path";
  for (const [place, label] of labels.entries()) {
    if (place >= MOST_STOPS / 2 && place < labels.length - MOST_STOPS / 2) {
      const leftOut = `${counted(labels.length - MOST_STOPS, "state")} not shown`;
      if (place === MOST_STOPS / 2) list.append(element("li", "left-out", leftOut));
      continue;
    }
    const move = route.moves[place - 1];
    const spelled = hasTiles ? tiles(label, labels[place - 1] ?? label) : [label];
    const item = element("li", "", element("bdi", "label", ...spelled));
    if (move?.name) item.append(element("bdi", "name", move.name));
    if (move && info.weighted) item.append(element("span", "weight", `+${number(move.weight)}`));
    item.append(element("span", "so-far", number(move?.distance ?? 0)));
    list.append(item);
  }
  return list;
}

/** Whether each step changes one letter of a short word, in a script whose letters can stand apart. */
function isWordLadder(labels: string[]): boolean {
  const canStandApart = /^[\d\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hangul}]+$/u;
  return labels.every((label, place) => {
    const [letters, before] = [Array.from(label), Array.from(labels[place - 1] ?? label)];
    const changes = letters.filter((letter, at) => letter !== before[at]).length;
    return (
      canStandApart.test(label) &&
      letters.length <= MOST_TILES &&
      letters.length === before.length &&
      changes <= 1
    );
  });
}

function tiles(label: string, previous: string): HTMLElement[] {
  const before = Array.from(previous);
  return Array.from(label, (letter, at) => element(letter === before[at] ? "span" : "mark", "", letter));
}
