import { BlockList, isIP } from "node:net";
import { invalidKubeconfig } from "../errors.ts";
import type { Environment } from "../options.ts";

const DEFAULT_PORTS = new Map([
  ["http:", 80],
  ["https:", 443],
  ["socks5:", 1080],
  ["socks5h:", 1080],
]);

export function addressOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || DEFAULT_PORTS.get(protocol)) };
}

/** As in kubectl, `proxy-url` always applies, and the environment's proxy never applies to loopback. */
export function chooseProxy(server: URL, proxyUrl: string | undefined, env: Environment): URL | undefined {
  if (proxyUrl) return parseProxy(proxyUrl, "proxy-url");
  const variable = server.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = env[variable] || env[variable.toLowerCase()];
  if (!proxy) return undefined;
  const { host, port } = addressOf(server);
  const rules = ["127.0.0.0/8", "::1", ...(env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",")];
  const direct = host === "localhost" || rules.some((rule) => exempts(rule.trim(), host, port));
  return direct ? undefined : parseProxy(proxy, variable);
}

function parseProxy(text: string, setting: string): URL {
  const full = text.includes("://") ? text : `http://${text}`;
  if (URL.canParse(full) && DEFAULT_PORTS.has(new URL(full).protocol)) return new URL(full);
  throw invalidKubeconfig(
    `${setting} is not an http, https or socks5 URL.`,
    "Write it as http://HOST:PORT or socks5://HOST:PORT.",
  );
}

function exempts(rule: string, host: string, port: number): boolean {
  if (rule === "*") return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return inNetwork(host, network, Number(bits));
  if (isIP(rule)) return inNetwork(host, rule);
  const [, name = "", rulePort] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(rule) ?? [];
  if (name === "" || (rulePort && Number(rulePort) !== port)) return false;
  if (isIP(name) || isIP(host)) return inNetwork(host, name);
  // A leading dot or star means subdomains only.
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function inNetwork(host: string, network: string, bits?: number): boolean {
  if (isIP(host) === 0 || isIP(host) !== isIP(network)) return false;
  const [family, width] = isIP(host) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (bits !== undefined && bits > width) return false;
  const list = new BlockList();
  list.addSubnet(network, bits ?? width, family);
  return list.check(host, family);
}
