// Formatters rewrite an unquoted {{NAME}} as { { NAME } }.
const PLACEHOLDER = /\{ ?\{[^\n{}]{0,200}(?:\} ?\})?/y;

/** The template placeholder that starts at this offset, if one does. */
export function placeholderAt(text: string, offset: number): string | undefined {
  PLACEHOLDER.lastIndex = offset;
  return PLACEHOLDER.exec(text)?.[0];
}
