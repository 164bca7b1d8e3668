import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { type Generated, PEM } from "./pattern.ts";

type Parsed = X509Certificate | KeyObject | undefined;

const RENEWED_BEFORE_MS = 30 * 24 * 3600 * 1000;

function parse(text = ""): Parsed {
  try {
    return text.includes("PRIVATE KEY-----") ? createPrivateKey(text) : new X509Certificate(text);
  } catch {
    return undefined;
  }
}

/** Whether `other` is a certificate's own key, or its issuer. */
function restsOn(certificate: Parsed, other: Parsed): boolean {
  if (!(certificate instanceof X509Certificate) || !other || other === certificate) return false;
  return other instanceof X509Certificate
    ? certificate.verify(other.publicKey)
    : certificate.checkPrivateKey(other);
}

/** The generated keys and certificates, in the sets that only work together. */
export function certificateSets(values: readonly Generated[]): Generated[][] {
  const parsed = new Map(
    values.filter(({ first }) => PEM.test(first)).map((value) => [value, parse(value.first)]),
  );
  const left = new Set(parsed.keys());
  return [...parsed.keys()].flatMap((start) => {
    const set = left.delete(start) ? [start] : [];
    for (const member of set)
      for (const other of left) {
        const [one, two] = [parsed.get(member), parsed.get(other)];
        if ((restsOn(one, two) || restsOn(two, one)) && left.delete(other)) set.push(other);
      }
    return set.length > 0 ? [set] : [];
  });
}

/** It has a month left, or a third of the life that the chart gives it. */
export function isNearItsEnd({ first }: Generated, live: string | undefined, nowMs: number): boolean {
  const [fresh, kept] = [parse(first), parse(live)];
  if (!(fresh instanceof X509Certificate && kept instanceof X509Certificate)) return false;
  const lifeMs = Date.parse(fresh.validTo) - Date.parse(fresh.validFrom);
  return Date.parse(kept.validTo) - nowMs < Math.min(RENEWED_BEFORE_MS, lifeMs / 3);
}

/** Why the live ones cannot stand in for a set, if they cannot. `given` has the certificates that are not generated. */
export function faultOf(
  set: readonly Generated[],
  live: ReadonlyMap<Generated, string>,
  given: readonly string[],
): string | undefined {
  const pairs = set.map((value) => ({ fresh: parse(value.first), kept: parse(live.get(value)) }));
  if (pairs.some(({ fresh, kept }) => fresh && !kept))
    return "only some of a certificate, its key and its issuer are live, and a new one would not fit the others";
  const all = [...pairs, ...given.map(parse).map((one) => ({ fresh: one, kept: one }))];
  if (
    pairs.some((one) =>
      all.some((other) => restsOn(one.fresh, other.fresh) && !restsOn(one.kept, other.kept)),
    )
  )
    return "the live certificate does not fit its key or its issuer";
  const missing = set.flatMap((value) => {
    const [fresh = [], again = [], kept = []] = [value.first, value.second, live.get(value)]
      .map(parse)
      .map(termsOf);
    return fresh.filter((term) => again.includes(term) && !kept.includes(term));
  });
  return missing[0] && `the live one is not for ${missing[0]}`;
}

/** What a chart asks for: the names of a certificate, and the algorithm of a key. */
function termsOf(one: Parsed): string[] {
  if (!(one instanceof X509Certificate)) return one?.asymmetricKeyType ? [one.asymmetricKeyType] : [];
  return [...(one.subjectAltName?.split(", ") ?? []), one.subject];
}
