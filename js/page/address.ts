// Keeps the table and the pair in the browser's history, and in the address where a link can name them.

/** What the page opens when its address names no table. */
const DEFAULT_TABLE = "table.hop";

export interface Pair {
  from: string;
  to: string;
}

export interface Place extends Pair {
  /** A URL, or a file that the visitor opened. */
  input: string | File;
}

/** The history's entries for files have no address, so their places are kept here until the page is left. */
const filePlaces = new Map<unknown, Place>();

export function currentPlace(): Place {
  const query = new URLSearchParams(location.search);
  const input = query.get("table") ?? DEFAULT_TABLE;
  return filePlaces.get(history.state) ?? { input, from: query.get("from") ?? "", to: query.get("to") ?? "" };
}

export function linkTo({ input, from, to }: Place): string {
  const link = new URL(location.href);
  const fields =
    input instanceof File ? [] : Object.entries({ table: input === DEFAULT_TABLE ? "" : input, from, to });
  link.search = new URLSearchParams(fields.filter(([, value]) => value !== "")).toString();
  return link.href;
}

/** Makes `place` the current one. Back then returns to the last, unless that was the same or was not `isKept`. */
export function goTo(place: Place, isKept: boolean): void {
  const last = currentPlace();
  if (last.input === place.input && last.from === place.from && last.to === place.to) return;
  const key = place.input instanceof File ? Math.random() : null;
  if (key !== null) filePlaces.set(key, place);
  history[isKept ? "pushState" : "replaceState"](key, "", linkTo(place));
}
