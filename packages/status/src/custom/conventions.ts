import {
  isArray,
  isObject,
  type Json,
  type JsonObject,
  numberAt,
  objectAt,
  type Resource,
} from "@davit/core";
import { type Condition, conditionsIn, describe } from "../conditions.ts";
import { awaitingController, isBehind } from "../generation.ts";
import { type Assessment, paused, progressing, ready } from "../verdict.ts";

// Guesses for a kind that has no rule. They can keep a run waiting, and never fail it.

/** Without `Ready`, the first of these that an object has speaks for it. */
const SUMMARIES = ["Ready", "Available", "Healthy", "Synced", "Succeeded", "Complete", "Reconciled"];
/** Any of these that an object has must be true. */
const NEEDED =
  /^(?:Synced|Valid|Accepted|Admitted|Programmed|ResolvedRefs|Established|Compliant|LastAsyncOperation)$/;
const PARTS = /(?:Ready|Healthy|Available|-ready)$/;
const FAULTS =
  /^(?:Failed|Failure|Error|Errored|HasErrors|ReconcileError|Invalid|InvalidSpec|Degraded|NotReady)$/;

const PHASE_KEY = /^(?:phase|state|status|health)$/;
const DETAIL_KEY = /[a-z](?:Phase|State|Status)$/;
const GOOD_PHASE = /^(?:ready|running|healthy|succe\w+|completed?|active|available|bound|deployed)$/i;
const BAD_PHASE =
  /fail(?!over)|(?<!no)error|_err$|^(?:invalid|rejected|degraded|unhealthy|unavailable|red|not[_ ]?ready|cancell?ed|aborted)$|_not_ready$/i;
const BUSY_PHASE =
  /^(?:new|queued|unknown|pending|progressing|in[_ -]?progress|(?:creat|provision|initiali[sz]|install|deploy|updat|upgrad|reconcil|start|restart|wait|expand|scal|terminat)ing)(?:$|[ _])/i;
/** A hook in such a phase has nothing more to do either. */
const SETTLED_PHASE = /^(?:ready|healthy|available|bound|deployed)$/i;
const END_PHASE = /^(?:succe\w+|completed?|finished|done)$/i;

/** With `toCompletion`, running is not enough. */
export function judgeByConventions(
  { status }: Resource,
  { generation, toCompletion }: { generation?: number; toCompletion?: boolean },
): Assessment {
  const fields = objectAt(status, []);
  const conditions = conditionsIn(status).map((one) =>
    one.type === "ready" ? { ...one, type: "Ready" } : one,
  );
  const isStale = ({ observedGeneration }: Condition) => isBehind(observedGeneration, generation);
  const summary = SUMMARIES.map((type) => conditions.find((one) => one.type === type)).find(Boolean);
  const isOutdated = summary ? isStale(summary) : conditions.length > 0 && conditions.every(isStale);
  if (isOutdated) return awaitingController();

  const current = conditions.filter((one) => !isStale(one));
  const pause = current.find(isPause);
  if (pause && !toCompletion) return paused(describe(pause));
  const fault =
    (summary?.status === "True" ? undefined : summary) ??
    current.find(isFault) ??
    (summary
      ? undefined
      : [...current, ...nestedIn(fields)].filter((one) => !isStale(one)).find(isUnmetPart));
  if (fault) return progressing(describe(fault));
  const unfinished =
    toCompletion && phasesIn(fields).find(([, word]) => !END_PHASE.test(word) && !SETTLED_PHASE.test(word));
  if (unfinished) return progressing(unfinished.join(" is "));
  const failure = phasesIn(fields).find(([, word]) => /^(?:failed|error)$/i.test(word));
  if (failure) return progressing(failure.join(" is "));
  if (summary?.type === "Ready") return ready(describe(summary));

  const [phase] = phasesIn(fields);
  const objection = objectionIn(fields);
  if (objection) return progressing(objection);
  if (summary) return ready(describe(summary));
  const [only, ...others] = current.filter(({ status }) => status === "True");
  if (only?.type === "Progressing" && others.length === 0 && !phase) return progressing(describe(only));
  return phase && GOOD_PHASE.test(phase[1])
    ? ready(phase.join(" is "))
    : {
        ...ready("reports no readiness"),
        silent: Object.keys(fields).length > 0 ? "other status" : "no status",
      };
}

/** Whether it says that its work is over, as a run of a pipeline or a test does. */
export function hasEnded({ status }: Resource): boolean {
  const word = phasesIn(objectAt(status, []))[0]?.[1] ?? "";
  const isEnd = ({ type, status: value }: Condition) =>
    (/^(?:Completed?|Failed)$/.test(type) && value === "True") ||
    (type === "Succeeded" && value !== "Unknown");
  const conditions = conditionsIn(status);
  return (
    !conditions.some(({ type }) => type === "Ready") &&
    (END_PHASE.test(word) || /^failed$/i.test(word) || conditions.some(isEnd))
  );
}

function isPause({ type, status, reason }: Condition): boolean {
  return status === "True" ? /^(?:Paused|Stopped|Suspended)$/.test(type) : reason === "ReconcilePaused";
}

function isFault({ type, status, reason }: Condition): boolean {
  if (status === "True") return FAULTS.test(type);
  return (
    status === "False" && (NEEDED.test(type) || (type === "Progressing" && /Deadline|Aborted/.test(reason)))
  );
}

const isUnmetPart = ({ type, status }: Condition) =>
  status === "True"
    ? /(?:Failed|Unhealthy)$/.test(type)
    : status === "False" && (PARTS.test(type) || NEEDED.test(type));

/** Such as those under each parent of a route. */
function nestedIn(status: JsonObject): Condition[] {
  return Object.values(status).flatMap((part) => (isArray(part) ? part : [part]).flatMap(conditionsIn));
}

type Phase = readonly [key: string, word: string];

function wordsIn(holder: Json | undefined, key: RegExp, prefix: string): Phase[] {
  return Object.entries(objectAt(holder, [])).flatMap(([name, word]) =>
    key.test(name) && typeof word === "string" && word !== "" ? [[`${prefix}.${name}`, word] as const] : [],
  );
}

const phasesIn = (status: JsonObject) => wordsIn(status, PHASE_KEY, "status");

/** The phases of its parts, such as `updateStatus` or `job.state`. */
function detailsIn(holder: JsonObject, prefix: string, depth: number): Phase[] {
  const inner = Object.entries(holder).flatMap(([name, part]) =>
    depth > 0 && isObject(part) && !/^(?:last|previous)/.test(name)
      ? [...wordsIn(part, PHASE_KEY, `${prefix}.${name}`), ...detailsIn(part, `${prefix}.${name}`, depth - 1)]
      : [],
  );
  // A list may be a history, so only `health` counts in one.
  const members = Object.entries(holder).flatMap(([name, part]) =>
    isArray(part) ? part.flatMap((item) => wordsIn(item, /^health$/, `${prefix}.${name}[]`)) : [],
  );
  return [...members, ...(prefix === "status" ? wordsIn(holder, DETAIL_KEY, prefix) : []), ...inner];
}

function objectionIn(status: JsonObject): string | undefined {
  const phases = phasesIn(status);
  const isGood = phases.some(([, word]) => GOOD_PHASE.test(word));
  const words = isGood ? phases : [...phases, ...detailsIn(status, "status", 2)];
  const phase = words.find(([, word]) => BAD_PHASE.test(word) || BUSY_PHASE.test(word));
  if (phase) return phase.join(" is ");
  const error = !isGood && wordsIn(status, /^(?:error|errMsg|errorMessage|failureMessage)$/, "status")[0];
  if (error) return error.join(": ");
  const flag = ["ready", "healthy"].find((key) => [false, "false", "False"].some((no) => status[key] === no));
  if (flag) return `status.${flag} is false`;
  const [replicas = 0, readyReplicas = replicas] = ["replicas", "readyReplicas"].map((key) =>
    numberAt(status, [key]),
  );
  return readyReplicas < replicas ? `${readyReplicas} of ${replicas} replicas ready` : undefined;
}
