import { load } from "./load.js";

export * from "./api.js";

await load();
