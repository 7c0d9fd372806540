// How the page words numbers, facts and errors.

import { type ErrorCode, HoptableError, type Info, type Label } from "hoptable";

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 18 });

const HEADLINES: Record<ErrorCode, string> = {
  "unknown-state": "Not in this table",
  "not-held": "This table lacks that pair",
  "no-move-names": "The moves have no names",
  "not-a-table": "That is not a table",
  "newer-format": "The table is newer than this page",
  damaged: "The file is damaged",
  "too-large": "The table is too large to fetch",
  host: "The table could not be fetched",
};

export function number(value: number): string {
  return numbers.format(value);
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor((String(bytes).length - 1) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power] ?? ""}`;
}

export function listed(labels: Label[]): string {
  return new Intl.ListFormat("en").format(labels.map((label) => `“${String(label)}”`));
}

export function facts(info: Info): string {
  if (info.labels === "position")
    return `${counted(info.states, "position")}, each with a shortest solution.`;
  const moves = counted(info.moves, info.weighted ? "weighted move" : "move");
  const held = {
    whole: "Every pair is solved.",
    sources: `It holds the paths from ${counted(info.rows, "source")}.`,
    targets: `It holds the paths to ${counted(info.rows, "target")}.`,
  };
  const zones = info.zones > 0 ? ` No path passes through its ${counted(info.zones, "zone")}.` : "";
  return `${counted(info.states, "state")} and ${moves}.\n${held[info.coverage]}${zones}`;
}

export function headline(error: unknown): string {
  return error instanceof HoptableError ? HEADLINES[error.code] : "The table could not be read";
}

/** The message of `error`, as a sentence. */
export function explanation(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
}

/** Whether `error` is about what was asked, so that asking again would not help. */
export function isOfQuestion(error: unknown): boolean {
  return error instanceof HoptableError && ["unknown-state", "not-held"].includes(error.code);
}
