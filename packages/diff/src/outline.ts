import type { FieldPath } from "@davit/core";

export interface Line {
  readonly text: string;
  /** The field that encloses the line. */
  readonly within: FieldPath;
}

interface Level {
  readonly column: number;
  readonly path: FieldPath;
}

/** Indentation, list dashes, a key, and whatever is left for a scalar. */
const LINE = /^( *)((?:- )*)(?:("(?:[^"\\]|\\.)*"|[^"].*?):(?: |$))?(.?)/;

/** Finds where each line belongs by its indentation, which is far cheaper than parsing what was just written. */
export function outline(lines: readonly string[]): Line[] {
  const levels: Level[] = [];
  const innermost = () => levels.at(-1)?.path ?? [];
  let scalarColumn = Number.POSITIVE_INFINITY;

  return lines.map((text) => {
    const indent = text.search(/[^ ]/);
    if (indent < 0 || indent > scalarColumn) return { text, within: innermost() };

    let sibling: Level | undefined;
    while ((levels.at(-1)?.column ?? -1) >= indent) sibling = levels.pop();
    const within = innermost();

    const [, , dashes = "", key, scalar] = LINE.exec(text) ?? [];
    const previous = sibling?.path.at(-1);
    for (let offset = 0; offset < dashes.length; offset += 2) {
      const index = offset === 0 && typeof previous === "number" ? previous + 1 : 0;
      levels.push({ column: indent + offset, path: [...innermost(), index] });
    }
    if (key !== undefined) {
      const name = key.startsWith('"') ? (JSON.parse(key) as string) : key;
      levels.push({ column: indent + dashes.length, path: [...innermost(), name] });
    }
    // Deeper lines continue a scalar, however much they look like YAML.
    scalarColumn = scalar ? Math.max(indent, levels.at(-1)?.column ?? 0) : Number.POSITIVE_INFINITY;
    return { text, within };
  });
}
