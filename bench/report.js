// The results as Markdown. A ratio is a peer's time over Sampan's, so above 1× Sampan is faster.

const figure = (x) => (x === undefined ? "–" : String(Number(x.toPrecision(3))));
const times = (x) => (x === undefined ? "–" : `${figure(x)}×`);

function table(head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function againstFastest(medians) {
  const peers = Object.keys(medians).filter((name) => !name.startsWith("Sampan"));
  if (peers.length === 0) return undefined;
  return Math.min(...peers.map((name) => medians[name])) / medians.Sampan;
}

function place(where, results) {
  const run = results.filter((result) => "Sampan" in result[where]);
  if (run.length === 0) return [];
  const names = [...new Set(run.flatMap((result) => Object.keys(result[where])))];
  const rows = run.map(({ name, [where]: medians }) => [
    name,
    ...names.map((library) => figure(medians[library])),
    times(againstFastest(medians)),
  ]);
  const ratios = run.filter(({ headline }) => headline).map((row) => againstFastest(row[where]));
  const mean = ratios.reduce((a, b) => a * b, 1) ** (1 / ratios.length);
  return [
    table([`${where}, median ms`, ...names, "ratio"], rows),
    ...(ratios.length
      ? [`Geometric mean of the first ${ratios.length} rows: ${times(mean)}.`]
      : []),
  ];
}

function across(results) {
  const rows = results
    .filter(({ trains, Chromium, native }) => trains && Chromium.Sampan && native.Sampan)
    .map(({ name, Chromium, native }) => [
      name,
      times(native.PyTorch / Chromium.Sampan),
      times(native.Paddle / Chromium["Sampan from Python"]),
    ]);
  const head = ["Chromium against native", "JavaScript to PyTorch", "Python to Paddle"];
  return rows.length ? [table(head, rows)] : [];
}

function growth(scaling) {
  const rows = scaling.map(({ name, once, tenfold }) => [
    name,
    ...["ms", "MiB"].flatMap((unit) => [figure(once[unit]), times(tenfold[unit] / once[unit])]),
  ]);
  return rows.length ? [table(["Sampan, native", "ms", "at 10×", "MiB", "at 10×"], rows)] : [];
}

function opening(starts) {
  const rows = starts.map(({ host, notebook, Pyodide }) => [
    host,
    figure(notebook),
    figure(Pyodide),
    times(notebook / Pyodide),
  ]);
  const head = ["Cold start, median ms", "notebook", "Pyodide alone", "notebook over Pyodide"];
  return rows.length ? [table(head, rows)] : [];
}

export function report({ machine, results, scaling, starts }) {
  const places = ["Chromium", "native"].flatMap((where) => place(where, results));
  const heading = Object.values(machine).join(", ");
  return [heading, ...places, ...across(results), ...growth(scaling), ...opening(starts)].join(
    "\n\n",
  );
}
