import { readAll, type Transport } from "./transport.ts";

interface Group {
  readonly metadata: { readonly name: string };
  readonly versions?: readonly {
    readonly version: string;
    readonly resources?: readonly { readonly responseKind?: { readonly kind: string } }[];
  }[];
}

const AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

/** Whether a client that starts now would find a kind. Aggregated discovery lists one after its own path does. */
export function announcementsOf(
  transport: Transport,
): (apiVersion: string, kind: string) => Promise<boolean> {
  const announced = new Set<string>();

  async function read(): Promise<void> {
    const response = await transport.send({ method: "GET", path: "/apis", headers: { accept: AGGREGATED } });
    const { items = [] } = JSON.parse((await readAll(response)).toString()) as { items?: readonly Group[] };
    for (const { metadata, versions = [] } of items)
      for (const { version, resources = [] } of versions)
        for (const { responseKind } of resources)
          announced.add(`${metadata.name}/${version} ${responseKind?.kind}`);
  }

  return async (apiVersion, kind) => {
    if (!apiVersion.includes("/")) return true;
    const key = `${apiVersion} ${kind}`;
    if (!announced.has(key)) await read();
    return announced.has(key);
  };
}
