import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");

/** Tools live outside the checkout, so that a new clone finds them installed. */
export const cacheRoot = resolve(
  process.env.SAMPAN_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sampan"),
);
