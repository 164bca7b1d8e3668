// js-yaml's browser build is three times faster on Node 20, which optimizes the main build's object spread badly.
import {
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from "js-yaml/browser";
import { diagnose } from "./diagnose.ts";
import { FINDINGS } from "./findings.ts";
import { count } from "./scan.ts";
import { type Budget, LimitExceeded, type Limits, PUNCTUATION } from "./limits.ts";
import { mustRelax, relax } from "./relax.ts";
import type { Report } from "./report.ts";

/** One document's events, whose offsets point into `text`. Undefined if there is a problem to report. */
export function readEvents(text: string, budget: Budget, report: Report): Event[] | undefined {
  const events = eventsOf(text, budget, report);
  // A broken document has no values to count, but took as long to read as a good one.
  if (!events) budget.spend("values", count(text, PUNCTUATION.entries, budget.limits.entries));
  return events;
}

function eventsOf(text: string, budget: Budget, report: Report): Event[] | undefined {
  const { limits } = budget;
  const strict = mustRelax(text) ? undefined : attempt(text, limits);
  if (Array.isArray(strict)) return strict;

  const relaxed = relax(text);
  for (const [offset, placeholder] of relaxed.placeholders) {
    report.problem(offset, FINDINGS.template(report.quote(placeholder)));
  }
  if (relaxed.placeholders.length > 0) return undefined;
  const result = strict !== undefined && relaxed.text === text ? strict : attempt(relaxed.text, limits);
  if (!Array.isArray(result)) {
    diagnose(relaxed, result, budget.mayExplain(text), report);
    return undefined;
  }
  if (relaxed.text === text) return result;
  // A scalar that was on one line in the relaxed text may have line breaks to fold in the real one.
  for (const event of result) if (event.type === EVENT_ID.SCALAR) event.fast = false;
  return result;
}

/** The events, or else the offset of the first error. The library's message may quote a Secret, and is dropped. */
function attempt(text: string, limits: Limits): Event[] | number {
  let events: Event[];
  try {
    // The library counts a level for the document and for a scalar, and we count only collections.
    events = parseEvents(text, { maxDepth: limits.depth + 2 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    if (error.reason.startsWith("nesting exceeded")) throw new LimitExceeded("depth", limits.depth, offset);
    return offset;
  }
  // The input is already split at every separator. If the library finds another, fail rather than lose a document.
  return events.some((event, index) => index > 0 && event.type === EVENT_ID.DOCUMENT) ? 0 : events;
}

/** Where a node starts. An empty one has no place. */
export function startOf(event: Event): number | undefined {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  if (event.type !== EVENT_ID.SCALAR) return "start" in event ? event.start : undefined;
  if (event.valueStart < 0) return undefined;
  const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return quoted ? event.valueStart - 1 : event.valueStart;
}

export function scalarText(text: string, event: ScalarEvent): string {
  if (event.fast || event.valueStart < 0) return getScalarValue(text, event);
  let source = text.slice(event.valueStart, event.valueEnd);
  if (event.style === SCALAR_STYLE.DOUBLE_QUOTED && source.includes("\\'")) {
    source = source.replace(/\\./gs, (sequence) => (sequence === "\\'" ? "\\x27" : sequence));
  }
  const value = getScalarValue(source, { ...event, valueStart: 0, valueEnd: source.length });
  // Reading a string makes V8 join the pieces it was built from, which take many times its size.
  value.charCodeAt(0);
  return value;
}

export function tagOf(text: string, { tagStart, tagEnd }: ScalarEvent): string {
  return text.slice(tagStart, tagEnd).replace(/^!<tag:yaml\.org,2002:(\w+)>$/, "!!$1");
}
