/**
 * Shares one run of a task among all who ask for it, which makes tasks a dependency graph.
 * @template T
 * @param {() => Promise<T>} task
 * @returns {() => Promise<T>}
 */
export function once(task) {
  /** @type {Promise<T> | undefined} */
  let result;
  return () => {
    result ??= task();
    return result;
  };
}
