// Not through the SDK, which would then be loaded for --help.
import { durationMs, RISK_KINDS, type RiskKind } from "@davit/core";
import type { TakeoverSource } from "@davit/sdk";
import { InvalidArgumentError } from "commander";

export function invalid(reason: string): never {
  throw new InvalidArgumentError(reason);
}

/** A Go duration, in milliseconds. */
export function parseDuration(text: string): number {
  return durationMs(text) ?? invalid("Write a number with a unit, such as 90s, 5m or 1h30m.");
}

export function parseCount(text: string): number {
  return /^[1-9]\d{0,5}$/.test(text) ? Number(text) : invalid("Write a whole number, 1 or more.");
}

export function parseAmount(text: string): number {
  return /^\d{1,9}$/.test(text) ? Number(text) : invalid("Write a whole number, 0 or more.");
}

/** An unset variable in a script arrives as "", and must not fall back to some other cluster or namespace. */
export function parseText(text: string): string {
  return text || invalid("It is empty. Is a variable unset?");
}

/** For what a run is about. If the last one counted, a run would seem to have reached both. */
export function parseOnly(text: string, earlier: string | undefined): string {
  if (earlier !== undefined && earlier !== text)
    invalid(`It is already '${earlier}'. Run the command once for each.`);
  return parseText(text);
}

export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, parseText(text)];
}

/** Helm splits its list of files at commas. */
export function collectList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map(parseText)];
}

/** The flag alone stands for all. */
export function collectObjects(text: string, earlier: readonly string[] | true = []): string[] | true {
  return earlier === true || collect(text, earlier);
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

export const CHECKS = ["PermissionValidation", "CRDUpgradeSafety"] as const;

/** `none` adds nothing, so that alone it gives an empty list. */
export function collectChecks(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").filter((name) => name !== "none");
  if (!names.every((name) => CHECKS.some((check) => check === name)))
    invalid(`Write ${CHECKS.join(", ")} or none.`);
  return [...new Set([...earlier, ...names])];
}

export function collectRisks(text: string, earlier: readonly RiskKind[] = []): RiskKind[] {
  const kinds = text
    .split(",")
    .flatMap((word) =>
      word === "any"
        ? RISK_KINDS
        : (RISK_KINDS.find((kind) => kind === word) ??
          invalid(`Write any, or some of ${RISK_KINDS.join(", ")}.`)),
    );
  return [...new Set([...earlier, ...kinds])];
}

export const TOOLS = ["kapp", "helm", "mlp", "applyset", "flux", "davit"] as const;

/** `TOOL`, `TOOL:NAME`, or kapp's own `label:SELECTOR` as the name. */
export function parseOwner(text: string): TakeoverSource {
  const [, word, name] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  const tool = TOOLS.find((known) => known === word);
  if (!tool) invalid(`Write one of ${TOOLS.join(", ")}, then :NAME if need be.`);
  if (name === undefined && tool === "davit") invalid("Add :NAME, the app to rename.");
  if (name === undefined) return { tool };
  if (tool === "mlp") invalid("mlp has no names: a namespace holds one app.");
  if (tool === "kapp" && name.startsWith("label:"))
    return { tool, selector: parseText(name.slice("label:".length)) };
  return { tool, name: parseText(name) };
}
