import { mkdir, rm } from "node:fs/promises";
import { Failure } from "../failure.js";
import { say } from "../progress.js";

/**
 * Fills a folder from the first source that works, and says why each before it did not.
 * @param {string} folder
 * @param {Record<string, (folder: string) => Promise<unknown>>} sources by name, the best first
 * @param {Failure} failure what to throw if none works
 */
export async function installFromAny(folder, sources, failure) {
  for (const [name, install] of Object.entries(sources)) {
    try {
      await install(folder);
      return;
    } catch (error) {
      say(`Passing over ${name}: ${error instanceof Failure ? error.message : error}`);
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
    }
  }
  throw failure;
}
