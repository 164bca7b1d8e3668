export { type RebaseRule, type RebaseSource, rebase } from "./rebase.ts";
export { regexFault } from "./regex.ts";
