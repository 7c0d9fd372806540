// The fields and their buttons. What a visitor has typed is only replaced when they ask for that.

import type { Info } from "hoptable";

import type { Pair } from "./address.js";
import { byId } from "./dom.js";

export const form = byId("pair", HTMLFormElement);
export const source = byId("source", HTMLInputElement);
export const target = byId("target", HTMLInputElement);
export const share = byId("share", HTMLButtonElement);

let edits = 0;

export function typedPair(): Pair {
  return { from: source.value, to: target.value };
}

export function fill({ from, to }: Pair): void {
  [source.value, target.value] = [from, to];
  pairChanged();
}

/** A function that says whether the visitor has typed since this call. */
export function watchTyping(): () => boolean {
  const before = edits;
  return () => edits !== before;
}

export function pairChanged(): void {
  share.textContent = "Copy link";
  source.ariaInvalid = target.ariaInvalid = "false";
}

/** Gives a puzzle one field, for its scramble, and any other table two. */
export function fitForm(info: Info): void {
  const isPuzzle = info.labels === "position";
  form.classList.toggle("puzzle", isPuzzle);
  byId("second-field", HTMLElement).hidden = isPuzzle;
  byId("source-label", HTMLElement).textContent = isPuzzle ? "Scramble" : "From";
  byId("find", HTMLElement).textContent = isPuzzle ? "Solve" : "Find path";
  byId("random", HTMLElement).textContent = isPuzzle ? "Random scramble" : "Random pair";
  source.inputMode = target.inputMode = info.labels === "number" ? "numeric" : "text";
  // Most moves are capitals, for which a phone would need Shift each time.
  source.autocapitalize = isPuzzle ? "characters" : "none";
  if (isPuzzle) target.value = "";
}

/** Copies the link that `link` gives for the pair in the fields. */
export async function copyLink(link: () => string): Promise<void> {
  const copied = link();
  try {
    await navigator.clipboard.writeText(copied);
    if (link() === copied) share.textContent = "Copied";
  } catch {
    // Only a secure page has a clipboard, and its user may refuse it.
    prompt("Copy this link:", copied);
  }
}

form.addEventListener("input", () => {
  edits++;
  pairChanged();
});
