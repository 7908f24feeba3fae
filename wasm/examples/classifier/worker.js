// Fine-tunes a pretrained network, away from the page's thread.
import { load } from "sampan/load";

/** @typedef {{ load: string } | { train: File[][] } | { classify: File }} Request */
/** @typedef {{ text: string, isDone?: boolean, model?: Blob }} Report */
/** @typedef {import("sampan").Tensor} Tensor */

const EPOCHS = 6;
const KINDS = ["A", "B"];
/** For a model that takes any size. */
const DEFAULT_SIDE = 128;

/** @type {(report: Report) => void} */
const report = (message) => postMessage(message);
/** @type {typeof import("sampan")} */
let sp;
/** @type {import("sampan").onnx.Model} */
let pretrained;
/** @type {import("sampan").nn.Sequential | undefined} */
let net;
let side = DEFAULT_SIDE;

/** @param {string} url */
async function loadModel(url) {
  sp = await load();
  pretrained = await sp.fetchModel(url, {
    onProgress: ({ loaded }) =>
      report({ text: `Loading the model: ${Math.round(loaded / 1e6)} MB` }),
  });
  const fixed = pretrained.inputs[0].shape?.[3] ?? -1;
  if (fixed > 0) side = fixed;
  return { text: "Choose a few pictures of each kind" };
}

/** @param {File} file */
async function pixelsOf(file) {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser reads`);
  });
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(side, side).getContext("2d")
  );
  canvas.fillStyle = "white";
  canvas.fillRect(0, 0, side, side);
  canvas.drawImage(picture, 0, 0, side, side);
  picture.close();
  return canvas.getImageData(0, 0, side, side);
}

/**
 * A batch with the mean and the spread of ImageNet's colours taken out.
 * @param {ImageData[]} pictures
 */
function batchOf(pictures) {
  const perChannel = (/** @type {number[]} */ values) => sp.toTensor(values).reshape([3, 1, 1]);
  const batch = sp.stack(pictures.map((picture) => sp.fromImageData(picture)));
  return batch
    .subtract(perChannel([0.485, 0.456, 0.406]))
    .divide(perChannel([0.229, 0.224, 0.225]));
}

/** @param {File[][]} kinds */
async function train(kinds) {
  if (kinds.some((files) => files.length === 0)) throw new Error("Each kind needs a picture");
  const pictures = await Promise.all(kinds.flat().map(pixelsOf));
  const labels = kinds.flatMap((files, kind) => files.map(() => BigInt(kind)));
  const pooled = [...pretrained.values].findLast(([, op]) => op === "GlobalAveragePool");
  if (!pooled) throw new Error("The model has no GlobalAveragePool to take features from");

  net?.dispose();
  const backbone = pretrained.cut(pooled[0]);
  const features = sp.scope(() => backbone.forward(batchOf([pictures[0]])).size);
  const head = new sp.nn.Linear(features, KINDS.length);
  const model = new sp.nn.Sequential(backbone, new sp.nn.Flatten(), head);
  net = model;
  // The backbone is nearly right already, so it takes smaller steps.
  const parameters = [
    { params: backbone.parameters(), learningRate: 0.002 },
    { params: head.parameters() },
  ];
  const adam = new sp.optimizer.Adam({ learningRate: 0.01, parameters });

  sp.scope(() => {
    const examples = [batchOf(pictures), sp.toTensor(labels)];
    const loader = new sp.io.DataLoader(examples, { batchSize: 8, shuffle: true });
    for (let epoch = 1; epoch <= EPOCHS; epoch++) {
      for (const [images, answers] of loader) {
        sp.scope(() => {
          const loss = sp.nn.functional.crossEntropy(model.forward(images), answers);
          loss.backward();
          report({ text: `Epoch ${epoch} of ${EPOCHS}: loss ${loss.toNumber().toFixed(4)}` });
        });
        adam.step();
        adam.clearGrad();
      }
    }
  });
  adam.dispose();
  const bytes = sp.onnx.save(model, [{ shape: [null, 3, side, side], name: "image" }]);
  return { text: `Trained on ${pictures.length} pictures`, model: new Blob([bytes]) };
}

/** @param {File} file */
async function classify(file) {
  const picture = await pixelsOf(file);
  return sp.scope(() => {
    const logits = /** @type {Tensor} */ (sp.noGrad(() => net?.forward(batchOf([picture]))));
    const chance = sp.nn.functional.softmax(logits).max().toNumber();
    const kind = KINDS[logits.argmax().toNumber()];
    return { text: `${file.name} is of kind ${kind} (${Math.round(100 * chance)}%)` };
  });
}

/** @param {MessageEvent<Request>} event */
self.onmessage = async ({ data }) => {
  try {
    const work =
      "load" in data
        ? loadModel(data.load)
        : "train" in data
          ? train(data.train)
          : classify(data.classify);
    report({ ...(await work), isDone: true });
  } catch (error) {
    report({ text: /** @type {Error} */ (error).message, isDone: !("load" in data) });
  }
};
