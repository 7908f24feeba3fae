// The results as Markdown. A ratio is a peer's time over Sampan's, so above 1× Sampan is faster.

const figure = (x) => (x === undefined ? "–" : String(Number(x.toPrecision(3))));
const times = (x) => (x === undefined ? "–" : `${figure(x)}×`);
const geometricMean = (xs) => xs.reduce((a, b) => a * b, 1) ** (1 / xs.length);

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
  const mean = geometricMean(ratios);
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

function loadedModels(loaded) {
  const ratio = (row) => row["ONNX Runtime"] / row.Sampan;
  const rows = loaded.map((row) => [
    row.name,
    figure(row.Sampan),
    figure(row["ONNX Runtime"]),
    times(ratio(row)),
  ]);
  const head = ["Loaded in Chromium, median ms", "Sampan", "ONNX Runtime", "ratio"];
  const ratios = loaded.filter(({ quantized }) => !quantized).map(ratio);
  const mean = `Geometric mean of the float32 rows: ${times(geometricMean(ratios))}.`;
  return [...(rows.length ? [table(head, rows)] : []), ...(ratios.length ? [mean] : [])];
}

function tokenRates(generation) {
  const rows = generation.map(({ model, format, tokensPerSecond, ratio }) => [
    `${model}, ${format}`,
    figure(tokensPerSecond),
    times(ratio),
  ]);
  const head = ["Text in Chromium", "tokens a second", "over float32"];
  return rows.length ? [table(head, rows)] : [];
}

export function report({ machine, results, loaded, generation, scaling, starts }) {
  return [
    Object.values(machine).join(", "),
    ...["Chromium", "native"].flatMap((where) => place(where, results)),
    ...across(results),
    ...loadedModels(loaded),
    ...tokenRates(generation),
    ...growth(scaling),
    ...opening(starts),
  ].join("\n\n");
}
