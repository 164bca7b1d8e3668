import { formatSource, type Problem, withValue } from "@davit/core";
import { describeFields, formatDiff, formatField } from "@davit/diff";
import type { Plan } from "@davit/plan";
import type { ProjectPlan } from "../project/types.ts";
import { APPROXIMATE, type ClusterDigest, type Digest, digestOf, type DigestOptions } from "./digest.ts";
import type { Item } from "./items.ts";
import { abridged, oneLine } from "./words.ts";

export interface DocumentOptions extends Omit<DigestOptions, "diffs"> {
  /** Why there is no plan, or why it may not be carried out. */
  readonly problems?: readonly Problem[];
  /** What was to be planned, such as `app shop`, for when there is no plan to say. */
  readonly subject?: string;
}

/** GitHub takes 65,536. The rest is room for what is always said, and for a pipeline's own lines. */
const MOST_CHARACTERS = 60_000;
const LINES_PER_DIFF = 200;
const LONGEST_TEXT = 400;
/** A risk is what the comment is read for, and an escaped bracket takes five characters. */
const LONGEST_RISK = 1500;
const MOST_PROBLEMS = 10;

/**
 * A plan as a pull-request comment, with the risks first, folded diffs and no final newline. If it cannot all fit, room
 * goes to the deletes first and to the diffs last, and what is left out is counted.
 */
export function formatPlanMarkdown(
  plan: Plan | ProjectPlan | undefined,
  options: DocumentOptions = {},
): string {
  const { problems = [], subject } = options;
  const errors =
    problems.length > 0
      ? [
          `**${plan ? "The plan is refused." : "The plan failed, and nothing was changed."}**`,
          problemList("Error", problems),
        ]
      : [];
  if (!plan)
    return [
      `### davit${subject ? `: ${escaped(subject)}` : ""}`,
      ...errors,
      problemList("Warning", options.warnings ?? []),
    ]
      .filter(Boolean)
      .join("\n\n");
  const digest = digestOf(plan, options);
  const { clusters } = digest;
  const [first] = clusters;
  const opening = [
    `### davit: ${digest.subject ? escaped(digest.subject) : `there is no such ${first?.report.group ? "group" : "app"}`}`,
    first && clusters.length === 1 ? placeOf(first) : "",
    ...errors,
    `**${escaped(digest.summary)}**`,
    risksOf(digest),
  ]
    .filter(Boolean)
    .join("\n\n");
  const room = (MOST_CHARACTERS - opening.length) / clusters.length;
  const parts = clusters.map((cluster) =>
    markdownOf(
      cluster,
      clusters.length > 1 ? [`### Cluster ${escaped(cluster.report.cluster ?? "")}`, placeOf(cluster)] : [],
      room,
    ),
  );
  return [opening, ...parts].filter(Boolean).join("\n\n");
}

function risksOf({ risks, warnings }: Digest): string {
  let room = MOST_CHARACTERS / 2;
  const lines = risks
    .map(
      ({ kind, subject, message }) =>
        `- **${kind}** ${subject ? `${code(subject)}: ` : ""}${escaped(message, LONGEST_RISK)}`,
    )
    .filter((line) => (room -= line.length) > 0);
  const left = risks.length - lines.length;
  const list = [
    ...lines,
    left > 0 && `- **${left} more do not fit in this comment.**`,
    problemList("Warning", warnings),
  ].filter(Boolean);
  return list.length > 0 ? `#### Risks\n\n${list.join("\n")}` : "";
}

function problemList(level: "Error" | "Warning", problems: readonly Problem[]): string {
  const lines = problems.slice(0, MOST_PROBLEMS).map(({ cluster, source, message, hint }, index) => {
    const place = [cluster && `[${cluster}]`, source && formatSource(source)].filter(Boolean).join(" ");
    const next = hint && hint !== problems[index - 1]?.hint ? `<br>${escaped(hint)}` : "";
    return `- **${level}:** ${place && `${code(place)}: `}${escaped(message)}${next}`;
  });
  const left = problems.length - lines.length;
  return [...lines, ...(left > 0 ? [`- There are ${left} more ${level.toLowerCase()}s.`] : [])].join("\n");
}

function markdownOf(digest: ClusterDigest, heading: readonly string[], most: number): string {
  const opening = [...heading, openingOf(digest)].filter(Boolean).join("\n\n");
  const sections = [
    ...digest.sections.toReversed(),
    { title: "Created and updated", items: digest.writes },
    { title: "Hooks", items: digest.hooks },
  ];
  const hooks = new Set(digest.hooks);
  const labelOf = (item: Item) => (hooks.has(item) ? "hook" : item.op);

  let room = most - opening.length;
  const shown = new Map<Item, string>();
  function show(item: Item, text: string): boolean {
    const cost = text.length + 2 - (shown.has(item) ? (shown.get(item)?.length ?? 0) + 2 : 0);
    if (cost > room) return false;
    room -= cost;
    shown.set(item, text);
    return true;
  }
  sections
    .flatMap(({ items }) => items)
    .every((item) => show(item, `- **${labelOf(item)}** ${entryOf(item)}`));
  const withDiffs = [...shown.keys()]
    .filter(({ diff }) => diff)
    .sort((left, right) => Number(left.op === "create") - Number(right.op === "create"));
  const missing = withDiffs.filter((item) => room < LONGEST_TEXT || !show(item, foldOf(item, labelOf(item))));

  const bodies = sections.flatMap(({ title, items }) => {
    if (items.length === 0) return [];
    const left = items.reduce((count, item) => count + (shown.has(item) ? 0 : (item.folds ?? 1)), 0);
    const entries = items.flatMap((item) => shown.get(item) ?? []).join("\n");
    return [
      `#### ${title}`,
      entries.trim().replaceAll("</details>\n\n\n<details>", "</details>\n<details>"),
      left > 0 ? `**${left} more do not fit in this comment.**` : "",
    ];
  });
  const ending =
    missing.length > 0 ? `The diffs of ${missing.length} objects do not fit in this comment.` : "";
  return [opening, ...bodies, ending].filter(Boolean).join("\n\n");
}

function placeOf({ report: { namespace, context, server } }: ClusterDigest): string {
  return Object.entries({ Namespace: namespace, Context: context, Server: server })
    .flatMap(([label, value]) => (value ? `${label} ${code(value)}` : []))
    .join(" · ");
}

function openingOf({ report, notices, shared, facts }: ClusterDigest): string {
  return [
    [...(report.approximate ? [APPROXIMATE] : []), ...notices]
      .map((caution) => `> ${escaped(caution)}`)
      .join("\n>\n"),
    [...shared, ...facts.map(([label, text]) => `${label}: ${text}`)]
      .map((line) => `- ${escaped(line)}`)
      .join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function entryOf({ subject, remark, notes, folds, own = [] }: Item): string {
  const what = [abridged(own.map(formatField), 3), remark].filter(Boolean).join("; ");
  return [
    `${folds ? escaped(subject) : code(subject)}${what && `: ${escaped(what)}`}`,
    ...notes.map((note) => escaped(note)),
  ].join("<br>");
}

function foldOf(item: Item, label: string): string {
  const { diff, own = [] } = item;
  if (!diff) return "";
  // What is said once for all objects is left out. In a list, that would shift the other items.
  const paths = new Set(own.map(({ path }) => path.join("\n")));
  const before = describeFields(diff)
    .filter(
      ({ path }) =>
        own.length > 0 && !paths.has(path.join("\n")) && path.every((step) => typeof step === "string"),
    )
    .reduce((side, { path, after }) => side && withValue(side, path, after), diff.before);
  const lines = formatDiff({ ...diff, before }, { context: 2, maxLines: LINES_PER_DIFF })
    .split("\n")
    // No fence is too long to be closed, since GitHub counts only 255 of its backticks. A line indented by four closes none.
    .map((line) => line.replace(/^ {0,3}(?=```)/, "    "));
  return [
    "",
    `<details><summary><b>${label}</b> ${entryOf(item)}</summary>`,
    "",
    "```diff",
    ...lines,
    "```",
    "",
    "</details>",
    "",
  ].join("\n");
}

function code(text: string): string {
  return `<code>${escaped(text)}</code>`;
}

/** One bounded line, which means nothing in Markdown or HTML, and mentions nobody. */
function escaped(text: string, longest = LONGEST_TEXT): string {
  const line = oneLine(text).replace(/[&<>`*_~[\]\\|$#@]|:(?=\/\/)/g, (character) =>
    "#@".includes(character) ? `&#${character.charCodeAt(0)};&#8288;` : `&#${character.charCodeAt(0)};`,
  );
  if (line.length <= longest) return line;
  return `${line.slice(0, longest).replace(/&#?\d*$|\p{Cs}$/u, "")}…`;
}
