import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The way to a server, with the faults of a real network. */
export interface Network {
  readonly server: string;
  /** How many connections were accepted. */
  readonly connections: number;
  /** How long each new connection takes to open. */
  connectDelayMs: number;
  /** The connections that are open lose whatever is sent from now on, as when a NAT has forgotten them. */
  silence(): void;
  /** Cuts every connection and refuses new ones, as a server does while it restarts. */
  down(): Promise<void>;
  up(): Promise<void>;
}

export async function startNetwork(target: string): Promise<Network> {
  const pairs = new Set<readonly [Socket, Socket]>();
  const listener = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port: Number(new URL(target).port), noDelay: true });
    const pair = [near, far] as const;
    network.connections++;
    pairs.add(pair);
    const opening = setTimeout(() => near.pipe(far).pipe(near), network.connectDelayMs);
    const close = () => {
      clearTimeout(opening);
      pairs.delete(pair);
      for (const socket of pair) socket.destroy();
    };
    for (const socket of pair) socket.on("error", close).on("close", close);
  });
  const listen = (port: number) => once(listener.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = listener.address() as AddressInfo;
  const network = {
    server: `https://127.0.0.1:${port}`,
    connections: 0,
    connectDelayMs: 0,
    silence() {
      for (const socket of [...pairs].flat()) socket.unpipe().resume();
    },
    async down() {
      for (const socket of [...pairs].flat()) socket.destroy();
      await new Promise((resolve) => listener.close(resolve));
    },
    async up() {
      await listen(port);
    },
  };
  return network;
}
