const WARNING = /299 \S+ "((?:[^"\\]|\\.)*)"/g;

/** The texts in a Warning header. Node joins repeated headers with commas and reads them as Latin-1. */
export function parseWarnings(header: string): string[] {
  return [...Buffer.from(header, "latin1").toString().matchAll(WARNING)].map(([, quoted = ""]) =>
    quoted.replace(/\\(.)/g, "$1"),
  );
}
