// The environment variables that the command and Python's host share.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function cacheDirectory() {
  const { SAMPAN_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(SAMPAN_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "sampan"));
}

export const isOffline = () => !["", "0"].includes(process.env.SAMPAN_OFFLINE ?? "");
