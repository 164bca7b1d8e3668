const RETRIED = {
  429: { status: 429, retryAfter: 0 },
  500: { status: 500 },
  "reset before": "reset-before",
  "reset after": "reset-after",
  "cut body": "cut-body",
};

/** A `harmless` fault must not even fail the run. A `lasting` one also hits each repeat of its request. */
const FAULTS = [
  { name: "403", answer: { status: 403 } },
  ...Object.entries(RETRIED).flatMap(([name, answer]) => [
    { name: `${name} once`, answer, harmless: true },
    { name: `${name} for good`, answer, lasting: true },
  ]),
  { name: "stop", answer: "reset-before", stops: true },
];

/** A request that changes nothing is the same whether it is reset before or after. */
export function faultsFor({ kind }) {
  const isWrite = !/^GET |\(dry run\)/.test(kind);
  return FAULTS.filter(({ answer }) => isWrite || answer !== "reset-after");
}

/** Names each request by what it asks and how often that was asked before, since their order varies. */
export function requestNamer(namespace) {
  const seen = new Map();
  return ({ method, path, dryRun, watch, lock }) => {
    const kind = `${method} ${path.replace(namespace, "NS")}${lock && method === "POST" ? " (lock)" : ""}${dryRun ? " (dry run)" : ""}${watch ? " (watch)" : ""}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return { kind, occurrence: seen.get(kind) };
  };
}

/** Sets up one fault at one request. After a fault that `stops`, nothing more reaches the server. */
export function inject(proxy, { request: target, fault }, { namespace, onStop }) {
  const nameOf = requestNamer(namespace);
  const passed = [];
  let struck = false;
  proxy.intercept((request) => {
    const { kind, occurrence } = nameOf(request);
    const isTarget = kind === target.kind && occurrence === target.occurrence;
    const strikes = isTarget || (struck && (fault.stops || (fault.lasting && kind === target.kind)));
    struck ||= isTarget;
    if (isTarget && fault.stops) onStop();
    if (strikes) return fault.answer;
    passed.push(request);
  });
  return {
    struck: () => struck,
    /** Whether the server has answered every write that got through. */
    settled: () => passed.every(({ method, status }) => method === "GET" || status !== undefined),
  };
}
