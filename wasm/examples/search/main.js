// Ranks the notes by their likeness to a query. `?model=FOLDER/` takes the model from elsewhere.
import * as sp from "sampan";
import { loadEncoder } from "./encoder.js";

const HUB = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/";

const [notes] = document.getElementsByTagName("textarea");
const [query] = document.getElementsByTagName("input");
const [status] = document.getElementsByTagName("p");
const [results] = document.getElementsByTagName("ol");

const folder = new URL(new URLSearchParams(location.search).get("model") ?? HUB, location.href);
const encode = await loadEncoder(folder, ({ loaded }) => {
  status.textContent = `Loading the model: ${Math.round(loaded / 1e6)} MB`;
}).catch((error) => {
  status.textContent = `The model did not load. ${error.message}`;
  throw error;
});

/** @type {Map<string, sp.Tensor>} */
const vectors = new Map();

function encodeNotes() {
  const lines = new Set(notes.value.split("\n").filter((line) => line.trim()));
  for (const [line, vector] of vectors) {
    if (!lines.has(line) && vectors.delete(line)) vector.dispose();
  }
  for (const line of lines) if (!vectors.has(line)) vectors.set(line, encode(line));
  status.textContent = `${vectors.size} notes`;
}

function search() {
  if (!query.value.trim()) return results.replaceChildren();
  const scored = sp.scope(() => {
    const wanted = encode(query.value);
    return [...vectors].map(([line, vector]) => ({ line, score: vector.dot(wanted).toNumber() }));
  });
  const items = scored
    .sort((a, b) => b.score - a.score)
    .map(({ line, score }) => {
      const item = document.createElement("li");
      item.append(Object.assign(document.createElement("meter"), { value: score }), line);
      return item;
    });
  results.replaceChildren(...items);
}

notes.onchange = () => {
  encodeNotes();
  search();
};
query.oninput = search;
encodeNotes();
query.disabled = false;
