/** Sixteen random hexadecimal digits. `randomUUID` is missing from pages served over plain HTTP. */
export function newToken(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
}
