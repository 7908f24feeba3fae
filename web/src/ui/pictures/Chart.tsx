import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { PictureOf } from "../../kernel/picture.js";
import { t } from "../../words/index.js";
import { label, linearTicks, logarithmicTicks } from "./ticks.js";

const HEIGHT = 220;
/** Positive values that span more than this factor are drawn on a logarithmic axis. */
const LOGARITHMIC_SPAN = 20;

const darkMode = matchMedia("(prefers-color-scheme: dark)");

/** Looked up at each drawing, so that a change of theme reaches the canvas. */
const themed = (name: string) => () => getComputedStyle(document.body).getPropertyValue(name);

function tabulate(curves: PictureOf<"chart">["curves"]): { data: uPlot.AlignedData; log: boolean } {
  const points = curves.flatMap((curve) => curve.points);
  let [low, high] = [Infinity, -Infinity];
  for (const [, y] of points) if (y !== null) [low, high] = [Math.min(low, y), Math.max(high, y)];
  const xs = [...new Set(points.map(([x]) => x))].sort((a, b) => a - b);
  // uPlot joins a line across `undefined`, and breaks it at `null`.
  const columns = curves
    .map((curve) => new Map(curve.points))
    .map((ys) => xs.map((x) => ys.get(x)));
  return { data: [xs, ...columns], log: low > 0 && high > low * LOGARITHMIC_SPAN };
}

function options(names: string[], log: boolean, width: number): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: themed("--muted"),
    font: "12px system-ui, sans-serif",
    grid: { stroke: themed("--grid"), width: 1 },
    ticks: { show: false },
    splits: (_plot, _axis, min, max, step) => linearTicks(min, max, step),
    filter: (_plot, ticks) => ticks,
    values: (_plot, ticks) => ticks.map(label),
  };
  const logAxis: uPlot.Axis = {
    ...axis,
    splits: (_plot, _axis, min, max) => logarithmicTicks(min, max),
  };
  const logScale: uPlot.Scale = { distr: 3, range: (_plot, min, max) => [min / 1.3, max * 1.3] };
  // Away from the pointer, the legend shows each curve's latest value.
  const value: uPlot.Series.Value = (plot, pointed, series, index) => {
    const shown = index === null ? [...plot.data[series]].findLast((y) => y != null) : pointed;
    return shown == null ? "–" : label(shown);
  };
  const curves = names.map((name, i) => ({
    label: name,
    value,
    width: 2,
    stroke: themed(`--curve-${i}`),
    points: { space: 40, fill: themed(`--curve-${i}`) },
  }));
  return {
    width,
    height: HEIGHT,
    scales: { x: { time: false }, y: log ? logScale : {} },
    axes: [
      { ...axis, size: 28, space: 70 },
      { ...(log ? logAxis : axis), size: 58 },
    ],
    series: [{ label: "x", value }, ...curves],
    cursor: { y: false, drag: { x: false } },
  };
}

export function Chart({ curves }: PictureOf<"chart">): VNode {
  const host = useRef<HTMLElement>(null);
  const chart = useRef<uPlot>(null);
  const names = curves.map(({ name }) => name);
  const { data, log } = useMemo(() => tabulate(curves), [curves]);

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

  return <figure class="chart" aria-label={t.chartOf(names.join(", "))} ref={host} />;
}
