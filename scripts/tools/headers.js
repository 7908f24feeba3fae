import { cp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { cached } from "../cache.js";
import { once } from "../once.js";
import { createEnvironment, findConda } from "./conda.js";
import { clone } from "./git.js";

const libraries = [
  {
    conda: { spec: "xsimd=14.2.0", path: "include/xsimd" },
    git: { repository: "github.com/xtensor-stack/xsimd", tag: "14.2.0", path: "include/xsimd" },
  },
  {
    conda: { spec: "eigen=5.0.1", path: "include/eigen3/Eigen" },
    git: { repository: "gitlab.com/libeigen/eigen", tag: "5.0.1", path: "Eigen" },
  },
  {
    conda: { spec: "nlohmann_json=3.12.0", path: "include/nlohmann" },
    git: { repository: "github.com/nlohmann/json", tag: "v3.12.0", path: "include/nlohmann" },
  },
];

/** A folder of the header-only libraries and nothing else: em++ must not see native headers. */
export const headers = once(() =>
  cached("headers", libraries, async (folder) => {
    const download = join(folder, "download");
    /** @param {string} path */
    const keep = (path) =>
      cp(join(download, path), join(folder, basename(path)), {
        recursive: true,
        dereference: true,
      });

    const conda = findConda();
    if (conda) {
      const specs = libraries.map((library) => library.conda.spec);
      await createEnvironment(conda, download, ["--no-deps", ...specs]);
      for (const library of libraries) await keep(library.conda.path);
    } else {
      for (const { git } of libraries) {
        await clone(git.repository, git.tag, join(download, git.repository));
        await keep(join(git.repository, git.path));
      }
    }
    await rm(download, { recursive: true });
  }),
);
