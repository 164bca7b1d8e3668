import { type FormatPlanOptions, formatPlan, type Plan } from "@davit/sdk";
import type { Printer } from "../terminal.ts";

export function planLines(plan: Plan, { color, width }: Printer, options: FormatPlanOptions = {}): string[] {
  return [formatPlan(plan, { ...options, color, width })];
}
