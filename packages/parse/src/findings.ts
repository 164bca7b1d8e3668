import type { Finding } from "./report.ts";

const syntax = (message: string, hint: string): Finding => ({ code: "SYNTAX", message, hint });
const suspicious = (message: string, hint: string): Finding => ({ code: "SUSPICIOUS_VALUE", message, hint });
const duplicate =
  (hint: string) =>
  (key: string, firstLine: number): Finding => ({
    code: "DUPLICATE_KEY",
    message: `The key ${key} is already set on line ${firstLine}`,
    hint,
  });

/** The wording of what can be wrong with a document's values. Arguments are already fit to print. */
export const FINDINGS = {
  template: (placeholder: string): Finding => ({
    code: "UNRENDERED_TEMPLATE",
    message: `The template placeholder ${placeholder} was not rendered`,
    hint: "Render the template first, or quote the value if the braces are meant as text.",
  }),
  duplicateKey: duplicate("Remove one of them, or add the `- ` that starts a new list item."),
  repeatedKey: (key: string, firstLine: number) =>
    suspicious(`The key ${key} is already set to the same value on line ${firstLine}`, "Remove one of them."),
  missingSeparator: duplicate(
    "If a new object starts here, put a `---` line before it. Otherwise remove one of the two.",
  ),
  badKey: syntax("A key must be text, a number or a boolean", "Put the key in quotes."),
  badMerge: syntax(
    "`<<` must merge a map or a list of maps",
    "Give it an alias of a map, as in `<<: *name`.",
  ),
  notFinite: syntax("JSON has no infinity or NaN", "Put the value in quotes."),
  unknownAlias: (name: string) =>
    syntax(
      `The alias *${name} has no complete anchor before it in this document`,
      "Anchors do not reach across `---`. If this is text that starts with `*`, put it in quotes.",
    ),
  wrongTag: (tag: string) =>
    syntax(`The value does not fit its tag ${tag}`, "Correct it, or remove the tag."),
  unknownTag: (tag: string) =>
    suspicious(`The tag ${tag} is ignored`, "If this is text that starts with `!`, put it in quotes."),
  anchor: (name: string) =>
    suspicious(
      `&${name} is read as an anchor, and is no part of the value`,
      "If this is text that starts with `&`, put it in quotes.",
    ),
  comment: suspicious(
    "The value is empty, because `#` starts a comment",
    "If this is text that starts with `#`, put it in quotes.",
  ),
  jsonComment: syntax("Comments start with `#` in YAML, and JSON has none", "Remove the comment."),
  surprise: (written: string, read: string) =>
    suspicious(`${written} is read as ${read}`, "Put it in quotes if it is meant as text."),
  overridden: (key: string) =>
    suspicious(`The key ${key} is overridden by a later \`<<\``, "Move `<<` to the top of the map."),
  notText: syntax(
    "This is not text: it holds a NUL byte",
    "Save the file as UTF-8, or as UTF-16 with a BOM.",
  ),
  noBreakSpace: suspicious(
    "A no-break space is read as text, not as indentation",
    "Replace it with an ordinary space.",
  ),
  invalidText: suspicious(
    "Bytes that are not valid UTF-8 are read as the character U+FFFD",
    "Save the file as UTF-8.",
  ),
};
