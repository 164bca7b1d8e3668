import { DavitError } from "@davit/core";

/** For reads that only explain: one that the cluster refuses or does not answer leaves a gap, and fails nothing. */
export async function unlessUnreadable<T>(read: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof DavitError && !signal?.aborted) return undefined;
    throw error;
  }
}
