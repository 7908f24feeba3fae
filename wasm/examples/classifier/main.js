// The page only passes files to the worker. `?model=URL` names another ImageNet model in ONNX.
const [first, second, sample] = document.getElementsByTagName("input");
const [controls] = document.getElementsByTagName("fieldset");
const [train] = document.getElementsByTagName("button");
const [status] = document.getElementsByTagName("output");
const [link] = document.getElementsByTagName("a");

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

/** @param {import("./worker.js").Request} request */
function ask(request) {
  controls.disabled = true;
  worker.postMessage(request);
}

/** @param {MessageEvent<import("./worker.js").Report>} event */
worker.onmessage = ({ data: { text, isDone, model } }) => {
  status.textContent = text;
  controls.disabled = !isDone;
  if (!model) return;
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(model);
  link.hidden = sample.disabled = false;
};

train.onclick = () => ask({ train: [first, second].map(({ files }) => [...(files ?? [])]) });
sample.onchange = () => sample.files?.[0] && ask({ classify: sample.files[0] });
const model = new URLSearchParams(location.search).get("model") ?? "resnet18.onnx";
ask({ load: new URL(model, location.href).href });
