// Where each part of a table lies in its file.

import { check } from "./error.js";
import { HEADER_BYTES, type GraphHeader, type Header, type PuzzleHeader } from "./header.js";

export const BLOCK_BYTES = 4096;
/** The guide has the label of one state in this many. */
export const GUIDE_STEP = 256;
const MOST_FIRST_GUIDE_BYTES = 1 << 18;

/** The bytes from the first offset up to the second. */
export type Part = [number, number];

/** The parts of a file that have checksums of their own: any index, and then a body of rows. */
export interface Layout {
  /** Where the index ends. */
  padding: number;
  indexBlocks: number;
  /** Whether the index has a guide, with which a search in it takes few round trips. */
  isGuided: boolean;
  /** The parts of the index that every first answer needs. */
  firstNeeded: Part[];
  checksums: number;
  body: number;
  rows: number;
  rowBytes: number;
  fileBytes: number;
}

export type GraphLayout = ReturnType<typeof layOutGraph>;

export function layOut(header: Header): Layout {
  return header.kind === "puzzle" ? layOutPuzzle(header) : layOutGraph(header);
}

function layOutPuzzle(header: PuzzleHeader): Layout {
  const rowBytes = header.indexBytes + Math.ceil((header.states * header.cellBits) / 8);
  const body = HEADER_BYTES + 4 * blocksIn(rowBytes);
  const noIndex = { padding: HEADER_BYTES, indexBlocks: 0, isGuided: false, firstNeeded: [] };
  return { ...noIndex, checksums: HEADER_BYTES, body, rows: 1, rowBytes, fileBytes: body + rowBytes };
}

function blocksIn(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES);
}

/** The offset of each part, in the file's order, and the sizes that follow from the header. */
export function layOutGraph(header: GraphHeader) {
  const { format, states, moves, names, secondCosts, hubLists } = header;
  const rows = hubLists > 0 ? 1 : header.listedRoots || states;
  const rowBytes = (hubLists > 0 ? header.entries : states) * header.cellBytes;
  const stripes = blocksIn(rowBytes);
  const endBytes = format === 1 ? 4 : 3;
  let nameBytes = 0;
  if (format === 1) nameBytes = names > 0 ? 4 : 0;
  else while (256 ** nameBytes < names) nameBytes++;
  const guides = format < 4 ? 0 : Math.ceil(states / GUIDE_STEP);
  const labelBytes = (count: number) => (header.labelKind === "number" ? 8 * count : 4 * (count + 1));

  let end = HEADER_BYTES;
  const next = (bytes: number) => (end += bytes) - bytes;
  const fromFormat4 = (bytes: number) => next(format < 4 ? 0 : bytes);
  const index = {
    roots: next(4 * header.listedRoots),
    labels: next(labelBytes(states)),
    first: next(4 * (states + 1)),
    ends: next(endBytes * moves),
    ranks: next(header.rankBytes * moves),
    names: next(nameBytes * moves),
    weights: next(header.isWeighted ? 8 * moves : 0),
    nameBounds: next(4 * (names + 1)),
    labelText: next(header.labelTextBytes),
    nameText: next(header.nameTextBytes),
    zones: fromFormat4(4 * header.zones),
    costDecimals: fromFormat4(4 * secondCosts),
    costBounds: fromFormat4(4 * (secondCosts + 1)),
    costText: fromFormat4(header.costTextBytes),
    secondCosts: fromFormat4(8 * moves * secondCosts),
    guide: fromFormat4(labelBytes(guides)),
    guideText: fromFormat4(header.guideTextBytes),
    listBounds: next(hubLists > 0 ? 4 * (hubLists + 1) : 0),
    padding: end,
  };
  const indexBlocks = format === 1 ? 0 : blocksIn(end - HEADER_BYTES);
  const checksumBytes = 4 * (indexBlocks + rows * stripes);
  const body = BLOCK_BYTES * blocksIn(end + checksumBytes);
  const fileBytes = body + rows * rowBytes;
  const sizes = { rows, rowBytes, stripes, endBytes, nameBytes, guides, indexBlocks, fileBytes };
  const firstNeeded: Part[] = [
    [index.costDecimals, index.secondCosts],
    [index.guide, Math.min(index.listBounds, index.guide + MOST_FIRST_GUIDE_BYTES)],
  ];
  return { ...index, isGuided: guides > 0, firstNeeded, checksums: body - checksumBytes, body, ...sizes };
}

export function checkLength(layout: Layout, length: number): void {
  check(length === layout.fileBytes, `it has ${length} bytes where it should have ${layout.fileBytes}`);
}
