import { join } from "node:path";
import { once } from "../once.js";
import { condaPrefix } from "../tools/conda.js";
import { configure } from "./cmake.js";

/** The tests and the fuzzers under AddressSanitizer and UBSan. Only Clang has libFuzzer. */
export const sanitizedTree = once(async () => {
  const prefix = await condaPrefix("clang", ["clangxx=21", "compiler-rt=21", "llvm-tools=21"]);
  return configure("sanitized", {
    CLANG_PREFIX: prefix,
    // A request that is too large must be an error, as it is without the sanitizer. Each exception
    // strands frames on its second stack, and the tests throw enough of them to make it crawl.
    ASAN_OPTIONS: "allocator_may_return_null=1:detect_stack_use_after_return=0",
    ASAN_SYMBOLIZER_PATH: join(prefix, "bin/llvm-symbolizer"),
    UBSAN_OPTIONS: "print_stacktrace=1",
  });
});
