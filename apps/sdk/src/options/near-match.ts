import { DavitError, nearest, type Problem } from "@davit/core";
import { knownNames, type Named } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type AppId, describeMark, markOf } from "@davit/plan/internal";

const MOST_NAMED = 3;

/** Those with a similar name, or with this name in another namespace. There are none if it exists itself. */
async function nearMatches(cluster: Cluster, named: Named): Promise<AppId[]> {
  const { name, namespace } = named;
  const known = new Map((await knownNames(cluster, named)).map((one) => [markOf(one), one]));
  if (known.has(markOf({ name, namespace }))) return [];
  const isAlike = (other: string) =>
    nearest(name, [other]) !== undefined || other.includes(name) || name.includes(other);
  const rank = (one: AppId) => Number(one.namespace !== namespace) + Number(!nearest(name, [one.name]));
  return [...known.values()]
    .filter((one) => (one.namespace === namespace ? isAlike(one.name) : one.name === name))
    .sort((left, right) => rank(left) - rank(right));
}

function suggestion(matches: readonly AppId[], { namespace }: AppId): string {
  const names = matches
    .slice(0, MOST_NAMED)
    .map((one) => (one.namespace === namespace ? one.name : `${one.name} in namespace ${one.namespace}`));
  return names.length > 0 ? `Did you mean ${names.join(" or ")}?` : "";
}

/** For a name that matched nothing. A guess that cannot be made is no error. */
export async function didYouMeanApp(cluster: Cluster, named: Named): Promise<string> {
  return suggestion(await nearMatches(cluster, named).catch(() => []), named);
}

/** Rejects as `task` does. If a typo in the name would explain that, the hints say so first. */
export async function orNearMatch<T>(cluster: Cluster, named: Named, task: Promise<T>): Promise<T> {
  try {
    return await task;
  } catch (error) {
    const isSuspect = ({ code }: Problem) => code === "APP_NOT_FOUND" || code === "OWNED_ELSEWHERE";
    if (!(error instanceof DavitError) || !error.problems.some(isSuspect)) throw error;
    const matches = await nearMatches(cluster, named).catch(() => []);
    const problems = error.problems.map((problem) => {
      const isOwner = (one: AppId) =>
        named.isGroup || problem.message.endsWith(`${describeMark(markOf(one))}.`);
      const guess =
        isSuspect(problem) &&
        suggestion(problem.code === "APP_NOT_FOUND" ? matches : matches.filter(isOwner), named);
      return guess ? { ...problem, hint: [guess, problem.hint].filter(Boolean).join(" ") } : problem;
    });
    throw new DavitError(problems, { cause: error.cause });
  }
}
