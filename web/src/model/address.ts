// A notebook's key is the part of the page's address after "#/", which no host ever sees.
import { encodePath } from "../formats/paths.js";

export const OWN = "own/";
export const SHARED = "shared/";

export const addressOf = (key: string): string => `#/${encodePath(key)}`;

/** An address that was typed may hold a bare "%". */
export function decoded(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

export const currentKey = (): string =>
  location.hash.startsWith("#/") ? decoded(location.hash.slice(2)) : "";
