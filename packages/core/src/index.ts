export { cached, groupBy } from "./collections.ts";
export { ALLOW_CIPHERTEXT, DECRYPTED, leavesOf, withDecrypted } from "./decrypted.ts";
export type { Diagnosis } from "./diagnosis.ts";
export { DEFAULT_TIMEOUT_MS, durationMs } from "./duration.ts";
export {
  DavitError,
  distinct,
  gather,
  hasCode,
  invalidOption,
  type Problem,
  type ProblemCode,
  type Refusal,
  refusalOf,
  throwIfAny,
  unlessForbidden,
} from "./errors.ts";
export {
  type ApiType,
  apiVersionOf,
  compareRefs,
  compareText,
  formatRef,
  type GroupKind,
  kindKey,
  type Ref,
  refKey,
  refOf,
  type Served,
  splitApiVersion,
  typeLookup,
  uidOf,
} from "./identity.ts";
export {
  equalJson,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from "./json.ts";
export {
  clusterType,
  isCustomKind,
  kindOf,
  namespacedType,
  podTemplatePath,
  typesDefinedBy,
} from "./kinds.ts";
export { hasFields, type Matcher, matches, pathsMatching } from "./matcher.ts";
export { inOrderOfNeeds } from "./needs.ts";
export {
  arrayAt,
  type FieldPath,
  formatPath,
  numberAt,
  objectAt,
  type PathPattern,
  type PathStep,
  type PlainStep,
  stringAt,
  valueAt,
  withValue,
} from "./path.ts";
export {
  CHECKSUM_KEY,
  hasSecrets,
  isSecret,
  MASK,
  quotedForms,
  redactSecrets,
  secretPaths,
} from "./redaction.ts";
export {
  formatSource,
  type ManagedFields,
  type Manifest,
  type Metadata,
  type OwnerReference,
  type Resource,
  type Source,
  type StringMap,
  sourceOf,
} from "./resource.ts";
export { RISK_KINDS, type RiskKind } from "./risk-kinds.ts";
export type { OverlayValues, Scripts, ScriptVerdict } from "./scripts.ts";
export { matchesSelector, parseSelector, type Requirement, type Selector } from "./selector.ts";
export { searchFor } from "./text-search.ts";
export { didYouMean, firstFew, flagOf, nearest, withoutControls } from "./words.ts";
