const NEWLINE = 10;

/** The files in an archive that web/build/precompile.py wrote, by name. */
export async function unpack({ body }: Response): Promise<Record<string, Uint8Array>> {
  const inflated = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await inflated.arrayBuffer());
  let end = bytes.indexOf(NEWLINE) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const files: Record<string, Uint8Array> = {};
  for (const [name, size] of index) {
    files[name] = bytes.subarray(end, end + size);
    end += size;
  }
  return files;
}
