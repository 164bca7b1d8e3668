const STAMPED = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d) /;
const NANOSECONDS_A_MS = 1_000_000n;

/** How far one container's log has been passed on. The server resumes only at a whole second, so reads overlap. */
export class LogCursor {
  #time: bigint | undefined;
  /** How many of the lines passed on have exactly that time. */
  #count = 0;

  get sinceTime(): string | undefined {
    if (this.#time === undefined) return undefined;
    return new Date(Number(this.#time / NANOSECONDS_A_MS)).toISOString().replace(/\.\d+/, "");
  }

  /** The new ones among these lines, without their timestamps. */
  async *unseen(stampedLines: AsyncIterable<string>): AsyncGenerator<string> {
    let overlapping = true;
    let repeats = this.#count;
    for await (const text of stampedLines) {
      const [stamp, seconds, fraction = "", zone] = STAMPED.exec(text) ?? [];
      const ms = Date.parse(`${seconds}${zone}`);
      // A line without a time is the kubelet's own, such as its excuse for a log that is gone.
      if (stamp === undefined || Number.isNaN(ms)) continue;
      const time = BigInt(ms) * NANOSECONDS_A_MS + BigInt(fraction.padEnd(9, "0"));
      const last = this.#time;
      if (overlapping && last !== undefined && (time < last || (time === last && repeats-- > 0))) continue;
      // From here on every line is new, even if stdout and stderr are a little out of order.
      overlapping = false;
      if (last === undefined || time > last) [this.#time, this.#count] = [time, 1];
      else if (time === last) this.#count++;
      yield text.slice(stamp.length);
    }
  }
}
