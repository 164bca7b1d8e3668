// Node can sign but cannot issue certificates, and the few fields that TLS needs are less code than a dependency.
import { generateKeyPairSync, type KeyObject, randomBytes, sign, randomUUID } from "node:crypto";

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface Authority extends KeyPair {
  /** A certificate for a client of that name and group, and for a server on loopback. */
  issue(name: string, group?: string): KeyPair;
}

const DAY_MS = 86_400_000;

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (text: string) => Buffer.from(text, "hex");
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (encoded: string) => der(0x06, hex(encoded));
const TRUE = der(0x01, hex("ff"));
const utcTime = (ms: number) =>
  der(0x17, Buffer.from(`${new Date(ms).toISOString().replace(/\D/g, "").slice(2, 14)}Z`));
const attribute = (type: Buffer, value: string) => der(0x31, sequence(type, der(0x0c, Buffer.from(value))));

const ECDSA_WITH_SHA256 = sequence(oid("2a8648ce3d040302"));
const COMMON_NAME = oid("550403");
const ORGANIZATION = oid("55040a");
const IS_AUTHORITY = sequence(oid("551d13"), TRUE, der(0x04, sequence(TRUE)));
const LOOPBACK_NAMES = sequence(
  oid("551d11"),
  der(0x04, sequence(der(0x82, Buffer.from("localhost")), der(0x87, hex("7f000001")))),
);

function certify(subject: Buffer, extension: Buffer, issuer?: { subject: Buffer; privateKey: KeyObject }) {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const signed = sequence(
    der(0xa0, der(0x02, hex("02"))), // version 3
    der(0x02, hex("01"), randomBytes(15)), // a positive serial number
    ECDSA_WITH_SHA256,
    issuer?.subject ?? subject,
    sequence(utcTime(Date.now() - DAY_MS), utcTime(Date.now() + 365 * DAY_MS)),
    subject,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(extension)),
  );
  const signature = der(0x03, hex("00"), sign("sha256", signed, issuer?.privateKey ?? privateKey));
  const lines = sequence(signed, ECDSA_WITH_SHA256, signature)
    .toString("base64")
    .replace(/.{1,64}/g, "$&\n");
  const pair = {
    cert: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: "sec1", format: "pem" }).toString(),
  };
  return { subject, privateKey, pair };
}

export function createAuthority(): Authority {
  // A trust store looks an authority up by its name.
  const root = certify(
    sequence(attribute(COMMON_NAME, `davit-testkit-ca-${randomUUID().slice(0, 8)}`)),
    IS_AUTHORITY,
  );
  return {
    ...root.pair,
    issue(name, group) {
      const groups = group === undefined ? [] : [attribute(ORGANIZATION, group)];
      return certify(sequence(...groups, attribute(COMMON_NAME, name)), LOOPBACK_NAMES, root).pair;
    },
  };
}
