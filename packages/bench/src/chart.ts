import { formatSeconds, type Row } from "./results.ts";
import { isDavit } from "./tools.ts";

const WIDTH = 720;
const LABELS = 170;
const LONGEST_BAR = 490;
const LINE = 18;

const escaped = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Bars of wall time for each work that has peers. Each work has its own scale. */
export function svgChart(rows: readonly Row[]): string {
  const works = new Set(rows.filter(({ speedUp }) => speedUp !== undefined).map(({ work }) => work));
  const shapes: string[] = [];
  let y = 0;
  for (const work of works) {
    const own = rows.filter((row) => row.work === work);
    const slowest = Math.max(...own.map(({ seconds }) => seconds));
    y += LINE + 10;
    shapes.push(`<text x="12" y="${y}" font-weight="bold">${escaped(work)}</text>`);
    for (const row of own) {
      y += LINE;
      const length = Math.max(1, Math.round((LONGEST_BAR * row.seconds) / slowest));
      shapes.push(
        `<text x="${LABELS - 8}" y="${y}" text-anchor="end">${escaped(row.tool)}</text>`,
        `<rect x="${LABELS}" y="${y - 11}" width="${length}" height="13" fill="${isDavit(row.tool) ? "#0b6bcb" : "#aab2bb"}"/>`,
        `<text x="${LABELS + length + 6}" y="${y}">${formatSeconds(row.seconds)} s</text>`,
      );
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + LINE}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
