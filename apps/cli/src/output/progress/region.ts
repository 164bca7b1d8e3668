import type { Output } from "../../terminal.ts";

const ERASE_BELOW = "\r\u001b[J";
/** While a frame is drawn, the cursor is hidden against flicker, and wrapping is off so that a line takes one row. */
const [BEGIN, END] = ["\u001b[?25l\u001b[?7l", "\u001b[?7h\u001b[?25h"];
const FRAME_MS = 100;

/**
 * Lines that are redrawn in place, under all that is written through it. Between frames the cursor is visible, on an
 * empty line above them. So erasing needs no count of rows, which a resize would spoil, a key press or another writer's
 * line does no harm, and a killed process leaves no mode set.
 */
export class Region implements Output {
  readonly isTTY = true;
  readonly #terminal: Output;
  #draw: (() => readonly string[]) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #drawn = "";

  constructor(terminal: Output) {
    this.#terminal = terminal;
  }

  get columns(): number {
    return this.#terminal.columns || 80;
  }

  get rows(): number {
    return this.#terminal.rows || 24;
  }

  write(text: string): void {
    const erase = this.#drawn && ERASE_BELOW;
    this.#drawn = this.#frame();
    this.#terminal.write(erase + text + this.#drawn);
  }

  /** The first frame comes after a moment, so a quick run draws nothing. */
  show(draw: () => readonly string[]): void {
    this.#draw = draw;
    if (this.#timer) return;
    this.#timer = setInterval(() => {
      if (this.#frame() !== this.#drawn) this.write("");
    }, FRAME_MS).unref();
    this.#terminal.on?.("resize", this.#redraw);
    process.on("exit", this.hide);
  }

  readonly hide = (): void => {
    clearInterval(this.#timer);
    [this.#timer, this.#draw] = [undefined, undefined];
    this.#terminal.off?.("resize", this.#redraw);
    process.off("exit", this.hide);
    if (this.#drawn) this.write("");
  };

  readonly #redraw = (): void => this.write("");

  #frame(): string {
    const lines = this.#draw?.().slice(0, this.rows - 1) ?? [];
    return lines.length > 0 ? `${BEGIN}\r\n${lines.join("\r\n")}\r\u001b[${lines.length}A${END}` : "";
  }
}
