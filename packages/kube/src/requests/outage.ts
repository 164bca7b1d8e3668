import { abortable, sleep } from "../abort.ts";

const POLL_MS = 500;

/** Tells a server that is away from a request that fails, and waits for the server. */
export class Outage {
  readonly #isReady: () => Promise<boolean>;
  readonly #onStart: () => void;
  #probe: Promise<boolean> | undefined;
  #isUnderWay = false;

  constructor(isReady: () => Promise<boolean>, onStart: () => void) {
    this.#isReady = isReady;
    this.#onStart = onStart;
  }

  /** Resolves when the server is ready, or at the deadline. Says whether it was away and is back. */
  async waitOut(deadline: number, signal: AbortSignal): Promise<boolean> {
    for (let wasAway = false; performance.now() < deadline; wasAway = true) {
      // However many requests wait, one question is under way.
      this.#probe ??= this.#ask(wasAway).finally(() => (this.#probe = undefined));
      if (await abortable(this.#probe, signal)) return wasAway;
    }
    return false;
  }

  async #ask(isRepeat: boolean): Promise<boolean> {
    if (isRepeat) await sleep(POLL_MS, undefined);
    const isReady = await this.#isReady();
    if (!isReady && !this.#isUnderWay) this.#onStart();
    this.#isUnderWay = !isReady;
    return isReady;
  }
}
