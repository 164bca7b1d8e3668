import { planFrom } from "./port-support.ts";
import { object, ours, titleOf } from "./support.ts";

/** A manifest with annotations under `kapp.k14s.io/`. */
export function withKapp(title, annotations, { metadata, ...fields } = {}) {
  const pairs = Object.entries(annotations).map(([key, value]) => [`kapp.k14s.io/${key}`, value]);
  return object(title, { ...fields, metadata: { ...metadata, annotations: Object.fromEntries(pairs) } });
}

export const versioned = (title, fields, more) => withKapp(title, { versioned: "", ...more }, fields);

export const kappConfig = (sections) => ({
  apiVersion: "kapp.k14s.io/v1alpha1",
  kind: "Config",
  ...sections,
});

/** What a plan would send for one object. */
export const desiredIn = ({ changes }, title) => changes.find(({ ref }) => titleOf(ref) === title).desired;

/** The live objects after a first deploy of this input. */
export async function installed(input, intent) {
  const { changes } = await planFrom({ input, intent });
  return changes.map(({ desired }) => ours(desired));
}
