/** `a, b, c and 7 more`. */
export function firstFew(items: readonly string[], most = 5): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}

/** For a name from the cluster that goes into a message, and so perhaps to a terminal. */
export function withoutControls(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd");
}
