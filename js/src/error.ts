/** The cause of a {@link HoptableError}. */
export type ErrorCode =
  /** No state has the label. */
  | "unknown-state"
  /** A partial table has no row for the pair. */
  | "not-held"
  /** The table's moves have no names. */
  | "no-move-names"
  /** The file is something else, such as a page of HTML. */
  | "not-a-table"
  /** The file's format is newer than this reader. */
  | "newer-format"
  /** The file is damaged, or was replaced after it was opened. */
  | "damaged"
  /** More would have to be read at once than the limits allow. */
  | "too-large"
  /** The host could not be reached, refused, fell silent, or does not allow other origins. */
  | "host";

/** What the reader throws. An abort throws its signal's reason instead. */
export class HoptableError extends Error {
  override name = "HoptableError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function damaged(problem: string, options?: ErrorOptions): HoptableError {
  return new HoptableError(
    "damaged",
    `the table is damaged, or was replaced while it was open: ${problem}. Open it again, and if that fails, generate it again`,
    options,
  );
}

/** Refuses a table of which `holds` is false. */
export function check(holds: boolean, problem: string): asserts holds {
  if (!holds) throw damaged(problem);
}

export const MALFORMED = "its index is malformed";

/** A user's `text` for a message: short, and with no control character. */
export function quoted(text: unknown): string {
  const shown = String(text).replace(/\p{Cc}/gu, "\ufffd");
  return `“${shown.length > 80 ? `${shown.slice(0, 80)}…` : shown}”`;
}
