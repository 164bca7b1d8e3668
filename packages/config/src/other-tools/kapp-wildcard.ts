/** A test for one of kapp's patterns: `%` or `*` is a wildcard as the first or the last character, and nowhere else. */
export function wildcard(pattern: string): (value: string) => boolean {
  const [, start, text = "", end] = /^([%*])?(.*?)([%*])?$/s.exec(pattern) ?? [];
  if (start) return (value) => (end ? value.includes(text) : value.endsWith(text));
  return (value) => (end ? value.startsWith(text) : value === text);
}
