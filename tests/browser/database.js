// The page's IndexedDB, read and written without the page's own code.

/** Every record of the site's database as `[key, value]`, by store. A blob becomes `{ blob: text }`. */
export const dump = (page) =>
  page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve, reject) =>
        Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
      );
    const database = await settled(indexedDB.open("sampan /"));
    const names = [...database.objectStoreNames];
    const transaction = database.transaction(names);
    const stores = names.map(async (name) => {
      const store = transaction.objectStore(name);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(settled));
      const plain = values.map(async (x) => (x instanceof Blob ? { blob: await x.text() } : x));
      return [name, (await Promise.all(plain)).map((value, index) => [keys[index], value])];
    });
    database.close();
    return Object.fromEntries(await Promise.all(stores));
  });

/** Makes a database anew from such records, on a page that does not use it. */
export async function plant({ page, url }, { name, version, keyPaths, stores }) {
  await page.goto(`${url}icon.svg`);
  await page.evaluate(
    async ([name, version, keyPaths, stores]) => {
      const settled = (request) =>
        new Promise((resolve, reject) =>
          Object.assign(request, { onsuccess: resolve, onerror: reject }),
        );
      await settled(indexedDB.deleteDatabase(name));
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const [title, records] of Object.entries(stores)) {
          const store = opening.result.createObjectStore(title, { keyPath: keyPaths[title] });
          for (const [key, value] of records) {
            store.put(
              value.blob === undefined ? value : new Blob([value.blob]),
              store.keyPath ? undefined : key,
            );
          }
        }
      };
      await settled(opening);
      opening.result.close();
    },
    [name, version, keyPaths, stores],
  );
}
