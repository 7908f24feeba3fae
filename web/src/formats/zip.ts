import { BlobReader, BlobWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { t } from "../words/index.js";

/** Archives often leave their encoding unsaid. Any but UTF-8 would be a guess. */
function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(t.zipNotUtf8);
  }
}

/** The files in an archive, which may unpack to no more than the limits. */
export async function readZip(
  archive: Blob,
  limits: { files: number; bytes: number },
): Promise<{ path: string; blob: Blob }[]> {
  const options = { useWebWorkers: false, checkSignature: true, decodeText };
  const entries = await new ZipReader(new BlobReader(archive), options).getEntries();
  const files = entries.filter((entry) => !entry.directory);
  if (files.length > limits.files) throw new Error(t.tooManyFiles(limits.files));
  const bytes = files.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  if (bytes > limits.bytes) throw new Error(t.zipTooLarge);
  const unpacked = [];
  for (const file of files) {
    const parts = file.filename.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
    if (parts.includes("..")) throw new Error(t.zipLeavesFolder(file.filename));
    unpacked.push({ path: parts.join("/"), blob: await file.getData(new BlobWriter()) });
  }
  return unpacked;
}
