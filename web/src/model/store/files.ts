import { asBlob, change, database, type Transaction, within } from "./database.js";
import { removeVersion } from "./history.js";

export interface StoredFile {
  /** New with each change of the file. */
  id: string;
  blob: Blob;
}

export interface FileWrite {
  path: string;
  /** Absent if the file is removed. */
  file?: StoredFile;
  /** The id of a state that is not worth a version, as the same run of a cell wrote it. */
  interim?: string;
}

/** Of a file above this size, only the latest earlier version is kept. */
const SMALL_BYTES = 2 ** 20;

/** A file in `known` is not read again. */
export async function read(
  key: string,
  known = new Map<string, StoredFile>(),
): Promise<Map<string, StoredFile>> {
  const transaction = (await database()).transaction(["files", "contents"]);
  const listed = await transaction.objectStore("files").getAll(within(key));
  const files = listed.map(async ({ path, id }): Promise<[string, StoredFile]> => {
    const file = known.get(path);
    if (file?.id === id) return [path, file];
    const stored = await transaction.objectStore("contents").get([key, id]);
    return [path, { id, blob: asBlob(stored as Blob | ArrayBuffer) }];
  });
  return new Map(await Promise.all(files));
}

async function writeOne(
  all: Transaction,
  key: string,
  { path, file, interim }: FileWrite,
  bytes?: ArrayBuffer,
) {
  const [files, contents] = [all.objectStore("files"), all.objectStore("contents")];
  const old = await files.get([key, path]);
  if (old && (old.id === interim || path.endsWith("/"))) {
    await contents.delete([key, old.id]);
  } else if (old) {
    const reason = file ? "replaceFile" : "removeFile";
    await all.objectStore("versions").put({ ...old, at: Date.now(), reason });
  }
  if (!file) return files.delete([key, path]);
  await contents.put(bytes ?? file.blob, [key, file.id]);
  await files.put({ key, path, id: file.id, size: file.blob.size });
}

async function thinLargeVersions(all: Transaction, key: string): Promise<void> {
  const versions = await all.objectStore("versions").getAll(within(key));
  const large = versions.filter(({ size = 0 }) => size > SMALL_BYTES).sort((a, b) => a.at - b.at);
  const latest = new Set(new Map(large.map((version) => [version.path, version])).values());
  await Promise.all(large.map((version) => latest.has(version) || removeVersion(all, version)));
}

/** What a write replaces or removes goes to the history. */
export async function write(key: string, writes: FileWrite[]): Promise<void> {
  const writeAll = (bytes: (ArrayBuffer | undefined)[]) =>
    change("files", async (all) => {
      await Promise.all(writes.map((one, index) => writeOne(all, key, one, bytes[index])));
      await thinLargeVersions(all, key);
    });
  await writeAll([]).catch(async (error: Error) => {
    // WebKit's private windows store no blobs.
    if (error.name !== "UnknownError") throw error;
    await writeAll(await Promise.all(writes.map(({ file }) => file?.blob.arrayBuffer())));
  });
}
