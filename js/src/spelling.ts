// The ways in which a query may spell a label. They are those of hopq.

/** `text` composed and case-folded. A letter stays one letter: `ß` does not become `ss`. */
export function fold(text: string): string {
  return Array.from(text.normalize(), foldLetter).join("").normalize();
}

/** `letter` in each of its cases. */
export function cases(letter: string): string[] {
  const small = foldLetter(letter);
  const capital = letter === "ı" ? letter : (alone(small.toUpperCase()) ?? small);
  return [...new Set([letter, small, capital, small === "σ" ? "ς" : small])];
}

function foldLetter(letter: string): string {
  // Dotless i has the capital of i, but is another letter.
  if (letter === "ı") return letter;
  const capital = alone(letter.toUpperCase()) ?? letter;
  return alone(capital.toLowerCase()) ?? capital;
}

function alone(text: string): string | undefined {
  return /^.$/su.test(text) ? text : undefined;
}

/** `text` without the apostrophes that hopq's CSV puts before what a spreadsheet would run. */
export function unguarded(text: string): string {
  return text.replace(/^'(?= *[=+@-])|(;)'(?=[ "]*[=+@-])/g, "$1");
}

/** The whole number that `text` surely spells, as people and spreadsheets write them. */
export function parseNumber(text: string): bigint | undefined {
  if (/^\d+$/.test(text)) return BigInt(text);
  const bare = text
    .replace(/^'(.*)'$|^“(.*)”$|^‘(.*)’$/, "$1$2$3")
    .replace(/[０-９]/g, (digit) => digit.normalize("NFKC"))
    .replace(/^\+/, "");
  const digits = scientificDigits(bare) ?? groupedDigits(bare);
  return digits === undefined ? undefined : BigInt(digits);
}

function scientificDigits(text: string): string | undefined {
  const [, whole, fraction = "", exponent] = /^(\d)(?:[.,](\d*))?e\+(\d+)$/i.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const places = Number(exponent);
  // R writes `1e+05` only where that is exact and shorter. Other such numbers may be rounded for show.
  const isAsRWrites = /^[1-9](\.\d*[1-9])?e\+\d\d$/.test(text) && text.length <= places;
  if (fraction.length < places && !isAsRWrites) return undefined;
  if (/[1-9]/.test(fraction.slice(places))) return undefined;
  return whole + fraction.slice(0, places).padEnd(places, "0");
}

function groupedDigits(text: string): string | undefined {
  // `1.000` is one in England and a thousand in Germany.
  if (/^[1-9]\d{0,2}(\.\d{3})+$/.test(text)) return undefined;
  const match =
    /^([1-9]\d{0,2}(?:,\d{3})+)(?:\.0+)?$/.exec(text) ??
    /^(\d+|[1-9]\d{0,2}(?:[\u00a0\u202f\u2009]\d{3})+)(?:[.,]0+)?$/.exec(text);
  return match?.[1]?.replace(/\D/g, "");
}
