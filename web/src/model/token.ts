/** Sixteen random hexadecimal digits. `randomUUID` is missing from pages served over plain HTTP. */
export function newToken(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
}

/** The same form for a text, by FNV-1a. `crypto.subtle` is missing from those pages too. */
export function digestOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}
