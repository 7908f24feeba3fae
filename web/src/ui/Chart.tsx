import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Point } from "../kernel/output.js";

const HEIGHT = 220;
/** Positive values that span more than this factor are drawn on a logarithmic axis. */
const LOGARITHMIC_SPAN = 20;

const darkMode = matchMedia("(prefers-color-scheme: dark)");
const numbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** Looked up at each drawing, so that a change of theme reaches the canvas. */
const themed = (name: string) => () => getComputedStyle(document.body).getPropertyValue(name);

function tabulate(points: Point[]): { names: string[]; data: uPlot.AlignedData; log: boolean } {
  const curves = new Map<string, Map<number, number>>();
  let [low, high] = [Infinity, -Infinity];
  for (const { curve, x, y } of points) {
    const values = curves.get(curve) ?? new Map<number, number>();
    curves.set(curve, values.set(x, y));
    if (Number.isFinite(y)) [low, high] = [Math.min(low, y), Math.max(high, y)];
  }
  const xs = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  // uPlot joins a line across `undefined`, and breaks it at `null`.
  const drawable = (y?: number) => (y === undefined || Number.isFinite(y) ? y : null);
  const columns = [...curves.values()].map((values) => xs.map((x) => drawable(values.get(x))));
  const log = low > 0 && high > low * LOGARITHMIC_SPAN;
  return { names: [...curves.keys()], data: [xs, ...columns], log };
}

function options(names: string[], log: boolean, width: number): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: themed("--muted"),
    font: "12px system-ui, sans-serif",
    grid: { stroke: themed("--grid"), width: 1 },
    ticks: { show: false },
  };
  // Away from the pointer, the legend shows each curve's latest value.
  const value: uPlot.Series.Value = (plot, pointed, series, index) => {
    const shown = index === null ? [...plot.data[series]].findLast((y) => y != null) : pointed;
    return shown == null ? "–" : numbers.format(shown);
  };
  const curves = names.map((label, i) => ({
    label,
    value,
    width: 2,
    stroke: themed(`--curve-${i}`),
  }));
  return {
    width,
    height: HEIGHT,
    scales: { x: { time: false }, y: { distr: log ? 3 : 1 } },
    axes: [{ ...axis, size: 28 }, axis],
    series: [{ label: "x", value }, ...curves],
    cursor: { y: false, drag: { x: false } },
  };
}

export function Chart({ points }: { points: Point[] }): VNode {
  const host = useRef<HTMLElement>(null);
  const chart = useRef<uPlot>(null);
  const { names, data, log } = useMemo(() => tabulate(points), [points]);

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const plot = new uPlot(options(names, log, element.clientWidth), data, element);
    const fit = () => plot.setSize({ width: element.clientWidth, height: HEIGHT });
    const observer = new ResizeObserver(fit);
    observer.observe(element);
    darkMode.addEventListener("change", fit);
    chart.current = plot;
    return () => {
      darkMode.removeEventListener("change", fit);
      observer.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(names), log]);

  useEffect(() => chart.current?.setData(data), [data]);

  return <figure class="chart" aria-label={`Chart of ${names.join(", ")}`} ref={host} />;
}
