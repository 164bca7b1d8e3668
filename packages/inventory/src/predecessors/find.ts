import { DavitError, invalidOption } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Predecessor } from "@davit/plan";
import { readApplySet } from "./applyset.ts";
import { readDavit } from "./davit.ts";
import { readFlux } from "./flux.ts";
import { readHelm } from "./helm.ts";
import { readKapp } from "./kapp.ts";
import { readMlp } from "./mlp.ts";
import type { NamedSource, Reader, TakeoverSource } from "./source.ts";

const READERS = new Map<TakeoverSource["tool"], Reader>([
  ["kapp", readKapp],
  ["helm", readHelm],
  ["mlp", readMlp],
  ["applyset", readApplySet],
  ["flux", readFlux],
  ["davit", readDavit],
]);

/** An app as another owner has it, or undefined if there is no such owner. It only reads. */
export async function findPredecessor(
  cluster: Cluster,
  source: NamedSource,
  options: { readonly signal?: AbortSignal; readonly preview?: boolean } = {},
): Promise<Predecessor | undefined> {
  const read = READERS.get(source.tool);
  if (!read) {
    throw invalidOption(
      `Cannot take over from ${JSON.stringify(source.tool)}.`,
      `Name one of ${[...READERS.keys()].join(", ")}.`,
    );
  }
  if (source.selector !== undefined && source.tool !== "kapp") {
    throw invalidOption("Only a kapp app can be named by a selector.", "Give the owner's name instead.");
  }
  const found = await read(cluster, source, options);
  if (found?.obstacle && !options.preview) throw new DavitError(found.obstacle);
  return found;
}

/** The error for a source that must have an app to hand over, and has none. */
export function noPredecessor({ tool, selector, name, namespace }: NamedSource): DavitError {
  const named = tool === "mlp" ? "" : `named ${selector ?? name} `;
  return new DavitError({
    code: "APP_NOT_FOUND",
    message: `${tool} has nothing ${named}in namespace ${namespace}.`,
    hint: "Check the name and the namespace. If it was adopted earlier, there is nothing left to do.",
  });
}
