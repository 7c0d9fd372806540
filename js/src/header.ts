// The first 256 bytes of a table. docs/format.md and docs/format-puzzles.md describe them.

import { compareBytes, decodeText, uintAt } from "./bytes.js";
import { crc32 } from "./crc.js";
import { check, HoptableError } from "./error.js";

export const HEADER_BYTES = 256;
const MAGIC = Uint8Array.of(0x89, 0x48, 0x4f, 0x50, 0x0d, 0x0a, 0x1a, 0x0a);
const PUZZLE_FORMAT = 5;
const LATEST_FORMAT = 5;
const LABEL_KINDS = ["number", "text", "folded"] as const;
const OUT_OF_RANGE = "a field of its header is out of range";

export type Header = GraphHeader | PuzzleHeader;

interface SharedFields {
  format: number;
  puzzle: string;
  states: number;
  checksumOfChecksums: number;
}

export interface PuzzleHeader extends SharedFields {
  kind: "puzzle";
  points: number;
  sets: number;
  levels: number;
  nodes: number;
  /** The index is the start of the body, and the cells follow it. */
  indexBytes: number;
  scrambleMoves: number;
  /** The moves of solutions. */
  moves: number;
  recolourings: number;
  nameBytes: number;
  cellBits: number;
  takesAnyTarget: boolean;
  solvedStates: number;
}

export interface GraphHeader extends SharedFields {
  kind: "cells" | "hubs";
  moves: number;
  names: number;
  labelKind: (typeof LABEL_KINDS)[number];
  labelTextBytes: number;
  nameTextBytes: number;
  /** The bytes in a cell or in a hub list's entry, and the bits in its slot or its hub. */
  cellBytes: number;
  slotBits: number;
  indexChecksum: number;
  isWeighted: boolean;
  zones: number;
  secondCosts: number;
  costTextBytes: number;
  /** 0 in a table of cells. */
  hubLists: number;
  entries: number;
  guideTextBytes: number;
  decimals: number;
  freeBits: number;
  /** Whether a row holds the paths to its root, and not those from it. */
  rowsAreTargets: boolean;
  /** The length of the list of roots: 0 if every state is a root. */
  listedRoots: number;
  rankBytes: number;
}

/** Reads and checks the header that starts `bytes`. */
export function readHeader(bytes: Uint8Array): Header {
  if (compareBytes(bytes.subarray(0, MAGIC.length), MAGIC) !== 0) throw notATable(bytes);
  check(bytes.length >= HEADER_BYTES, "it is cut short");
  const field = (offset: number) => uintAt(bytes, offset);
  const format = field(8);
  check(format > 0, OUT_OF_RANGE);
  if (format > LATEST_FORMAT) {
    const message = `the table has format ${format}, and this reader knows 1 to ${LATEST_FORMAT}; update the hoptable package`;
    throw new HoptableError("newer-format", message);
  }
  check(crc32(bytes.subarray(0, 252)) === field(252), "its header does not match its checksum");

  const puzzle = decodeText(bytes.subarray(60, 60 + field(52)));
  const shared = { format, puzzle, states: field(12), checksumOfChecksums: field(236) };
  check(field(52) <= 128 && shared.states >= 1, OUT_OF_RANGE);
  return format === PUZZLE_FORMAT ? puzzleHeader(shared, field) : graphHeader(shared, field);
}

function puzzleHeader(shared: SharedFields, field: (offset: number) => number): PuzzleHeader {
  const header: PuzzleHeader = {
    ...shared,
    kind: "puzzle",
    points: field(16),
    sets: field(20),
    levels: field(24),
    nodes: field(28),
    indexBytes: field(244),
    scrambleMoves: field(32),
    moves: field(36),
    recolourings: field(40),
    nameBytes: field(44),
    cellBits: field(48),
    takesAnyTarget: field(228) === 1,
    solvedStates: field(240),
  };
  const { points, cellBits } = header;
  check(points >= 1 && points <= 2 ** 16 && cellBits >= 1 && cellBits <= 16, OUT_OF_RANGE);
  return header;
}

function graphHeader(shared: SharedFields, field: (offset: number) => number): GraphHeader {
  const { format } = shared;
  const labelKind = LABEL_KINDS[field(24)];
  check(labelKind !== undefined, OUT_OF_RANGE);
  check(format === 1 ? field(240) === 0 : [1, 2].includes(field(240)), OUT_OF_RANGE);
  const header: GraphHeader = {
    ...shared,
    kind: field(216) > 0 ? "hubs" : "cells",
    moves: field(16),
    names: field(20),
    labelKind,
    labelTextBytes: field(28),
    nameTextBytes: field(32),
    cellBytes: field(36),
    slotBits: field(40),
    indexChecksum: field(48),
    isWeighted: format === 3 || field(200) === 1,
    zones: field(204),
    secondCosts: field(208),
    costTextBytes: field(212),
    hubLists: field(216),
    entries: field(220),
    guideTextBytes: field(224),
    decimals: field(228),
    freeBits: field(232),
    rowsAreTargets: field(240) === 2,
    listedRoots: field(244),
    rankBytes: format === 1 ? 4 : field(248),
  };
  check(field(200) <= (format < 4 ? 0 : 1) && isInRange(header), OUT_OF_RANGE);
  return header;
}

function isInRange(header: GraphHeader): boolean {
  const { format, states, hubLists, isWeighted, cellBytes } = header;
  const isWholeCells = header.listedRoots === 0 && hubLists === 0;
  const isBodyInRange =
    hubLists === 0
      ? [1, 2, 4, isWeighted ? 8 : 4].includes(cellBytes) && header.entries === 0
      : [4, 8, 12].includes(cellBytes) &&
        [states, 2 * states].includes(hubLists) &&
        header.rowsAreTargets &&
        header.listedRoots === 0;
  return (
    isBodyInRange &&
    states <= (isWholeCells ? 2 ** 18 : 2 ** 24) &&
    header.moves <= (isWholeCells ? 2 ** 26 : 2 ** 28) &&
    header.names <= 2 ** 18 &&
    header.listedRoots <= states &&
    (format >= 3 || isWholeCells === (format === 1)) &&
    (format >= 4 || header.zones + header.secondCosts + hubLists === 0) &&
    header.zones <= states &&
    header.secondCosts <= 64 &&
    (isWeighted ? header.decimals <= 18 : header.decimals + header.freeBits === 0) &&
    // The free bits need not fit a cell: it holds only as many of them as its paths use.
    2 ** header.freeBits <= 2 * states &&
    header.slotBits <= Math.min(28, 8 * cellBytes - 1) &&
    header.rankBytes <= 4
  );
}

function notATable(bytes: Uint8Array): HoptableError {
  const start = decodeText(bytes.subarray(0, HEADER_BYTES)).trimStart();
  let message = "this is not a hoptable table; make one with “hoptable generate”";
  if (start.startsWith("<")) {
    message =
      "this is a page of HTML, not a table. Use the URL of the raw file, and check that the file is there: many hosts send their home page in place of a missing one";
  } else if (start.startsWith("version https://git-lfs")) {
    message = "this is a Git LFS pointer, not the table itself; run “git lfs pull” before you publish it";
  } else if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    message = "this is a gzipped file, not a table; unpack it first";
  }
  return new HoptableError("not-a-table", message);
}
