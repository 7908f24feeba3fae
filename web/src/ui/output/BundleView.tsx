import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { Display } from "../../kernel/output.js";
import { PICTURE, picture, tensorPictures } from "../../kernel/picture.js";
import { Classroom } from "../../model/classroom.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";
import { Chart } from "../pictures/Chart.js";
import { Graph } from "../pictures/Graph.js";
import { Images } from "../pictures/Images.js";
import { Pad } from "../pictures/Pad.js";
import { Progress } from "../pictures/Progress.js";
import { Tensors } from "../pictures/Tensors.js";
import { imageIn, imageStyle, textIn } from "./media.js";
import { Html, Markdown } from "./Prose.js";
import { Text } from "./Text.js";
import "../pictures/pictures.css";

const drawable = v.union([picture, tensorPictures]);

function draw({ bundle, metadata }: Display, notebook: Notebook): VNode | null {
  // A display that only holds a place for its updates.
  if (Object.keys(bundle).length === 0) return null;
  const [{ ask }, base] = [notebook.runner, Classroom.base(notebook)];
  const plain = textIn(bundle, "text/plain");
  const { success, output } = v.safeParse(drawable, bundle[PICTURE], { abortEarly: true });
  if (success) {
    if (Array.isArray(output)) return <Tensors pictures={output} text={plain ?? ""} ask={ask} />;
    switch (output.kind) {
      case "tensor":
        return <Tensors pictures={[output]} text={plain ?? ""} ask={ask} />;
      case "graph":
        return <Graph {...output} />;
      case "images":
        return <Images {...output} />;
      case "chart":
        return <Chart {...output} />;
      case "progress":
        return <Progress {...output} />;
      case "pad":
        return <Pad {...output} ask={ask} />;
    }
  }
  const image = imageIn(bundle);
  if (image) {
    const alt = plain?.slice(0, 200) || t.figure;
    return <img class="figure" src={image} alt={alt} style={imageStyle(bundle, metadata)} />;
  }
  const html = textIn(bundle, "text/html");
  // What only a script or a frame would fill is better told by its text.
  if (html && !(plain && /<(script|iframe)/i.test(html) && !/<table/i.test(html))) {
    return <Html text={html} base={base} />;
  }
  const markdown = textIn(bundle, "text/markdown") ?? textIn(bundle, "text/latex");
  if (markdown) return <Markdown text={markdown} base={base} />;
  const json = JSON.stringify(bundle["application/json"], null, 2);
  return (
    <Text class="value" text={json ?? plain ?? t.cannotShow(Object.keys(bundle).join(", "))} />
  );
}

/** Shows the richest of a value's forms that is safe to show. */
export function BundleView(props: { display: Display; notebook: Notebook }): VNode | null {
  return useMemo(() => draw(props.display, props.notebook), [props.display.bundle, t]);
}
