import { entrantsOf, race } from "./race.js";

const [form, button, status, table] = ["form", "button", "[role=status]", "table"].map((selector) =>
  document.querySelector(selector),
);

async function run(entrants) {
  table.replaceChildren();
  for await (const { workload, cells } of race(entrants, form.elements.only.value)) {
    const cell = (text) =>
      Object.assign(document.createElement(workload ? "td" : "th"), { textContent: text });
    table.insertRow().append(...cells.map(cell));
  }
}

try {
  const { adapter, entrants } = await entrantsOf(["jax", "tfjs", "ort"]);
  status.textContent = adapter.isSoftware
    ? `${adapter.name} computes on the CPU, so these times say nothing of a GPU.`
    : `The GPU is ${adapter.name}.`;
  button.disabled = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    button.disabled = true;
    run(entrants).finally(() => {
      button.disabled = false;
    });
  };
} catch (error) {
  status.textContent = error.message;
}
