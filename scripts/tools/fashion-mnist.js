import { join } from "node:path";
import { cached } from "../cache.js";
import { unpack } from "./debian.js";

/** A folder for SAMPAN_DATA that holds all of Fashion-MNIST, from Debian. */
export async function fashionMnist() {
  if (process.env.SAMPAN_FASHION_MNIST) return process.env.SAMPAN_FASHION_MNIST;
  const name = "dataset-fashion-mnist";
  const evenIfInstalled = ["--option=APT::Get::ReInstall=true"];
  const folder = await cached(name, "debian", (folder) => unpack([name], folder, evenIfInstalled));
  return join(folder, "usr/share/datasets");
}
