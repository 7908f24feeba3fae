export const USAGE = `Usage:
  sampan run [options] FILE [args]   run a .py, .ipynb, .js or .mjs file on WebAssembly
  sampan site DIR [options]          write the notebook as static files

Options of run, which go before FILE:
  --paddle 2|3   the dialect (default: 3). In 2, scalars have shape [1].
  --device gpu   make tensors on the GPU, through the npm package webgpu.

Options of site:
  --notebooks FOLDER   publish your own .ipynb, .md and .py files, with their data.
  --paddle 2|3         the dialect of those that name none themselves (default: 3).
  --packages A,B       add Python packages that the notebooks do not import themselves.
  --datasets A,B       add data sets and pretrained weights, such as fashion-mnist,resnet18.`;

/** A request that cannot be carried out as it was typed. */
export class UsageError extends Error {}

export function parseDialect(word: string | undefined): 2 | 3 {
  if (word === "2" || word === "3") return word === "2" ? 2 : 3;
  throw new UsageError(`--paddle takes 2 or 3, got ${word ?? "nothing"}`);
}
