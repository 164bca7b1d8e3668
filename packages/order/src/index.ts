export type { OrderNode, OrderRule } from "./node.ts";
export { orderApplies, orderDeletes, type Step } from "./order.ts";
