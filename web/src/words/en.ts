import type { Mistake } from "../kernel/protocol.js";

const number = (count: number) => count.toLocaleString("en");
const counted = (count: number, noun: string) =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const en = {
  tag: "en",
  otherLanguage: { locale: "zh" as "en" | "zh", tag: "zh-Hans", name: "中文" },

  // The page
  skipToCells: "Skip to the cells",
  contents: "Contents",
  course: "Course",
  classNotebooks: "Your class",
  ownNotebooks: "Your notebooks",
  lessonOf: (place: number, count: number) => `Lesson ${place} of ${count}`,
  exercisesDone: (done: number, count: number) => `${done} of ${counted(count, "exercise")} done`,
  neighbours: "More lessons",
  previous: "Previous",
  next: "Next",
  name: "Name of the notebook",
  untitled: "Untitled",
  saved: "Saved in this browser",
  saving: "Saving…",
  notSaved: "Not saved",
  availableOffline: "Available offline.",
  independent: "Sampan is independent of PaddlePaddle.",
  dropHere: "Drop a notebook to open it, or data files for your code to read",
  undo: "Undo",
  redo: "Redo",
  dismiss: "Dismiss",
  close: "Close",

  // The kernel
  status: {
    loading: "Loading Python…",
    ready: "Ready",
    running: "Running…",
    stopping: "Stopping…",
    failed: "Not started",
  },
  runAll: "Run All",
  stop: "Stop",
  restart: "Restart",
  dialectTip: "Scalars have shape [1], as most older tutorials expect",
  restarted: "Restarted: all variables are gone.",
  stoppedByRestart: "The cell would not stop, so Python was restarted. The variables are gone.",
  endedByRestart: "Ended by a restart.",
  crashed: (cause: string) => `Python crashed and restarted, so the variables are gone: ${cause}`,
  couldNotStart: (cause: string) => `Python could not start: ${cause}. Restart tries again.`,

  // The File menu
  file: "File",
  newNotebook: "New notebook",
  open: "Open .ipynb or .py…",
  download: "Download .ipynb",
  share: "Share as a link…",
  reset: "Reset to the original",
  deleteNotebook: "Delete notebook",
  shortcuts: "Keyboard shortcuts",
  link: "Link",
  linkExplained:
    "The link itself holds the cells, so nothing is uploaded. It leaves out outputs and data files.",
  copy: "Copy",
  copied: "Copied",
  copyByHand: "Copy the selected link",
  couldNotShare: (cause: string) => `Could not make a link: ${cause}`,
  couldNotDelete: (cause: string) => `Could not delete the notebook: ${cause}`,

  // Cells
  cell: (kind: string) => `${kind} cell`,
  addCell: (kind: string) => `Add a ${kind} cell`,
  raw: "Raw",
  source: "Source",
  kindOfCell: "Kind of cell",
  runCell: "Run cell",
  interruptCell: "Interrupt cell",
  editCell: "Edit cell",
  deleteCell: "Delete cell",
  moveUp: "Move up",
  moveDown: "Move down",
  waiting: "waiting",
  emptyProse: "An empty Markdown cell. Double-click to write in it.",
  cellDeleted: "Cell deleted.",
  wasReset: "The notebook is as it first was.",
  keys: {
    anywhere: "In or on a cell",
    editing: "In an editor",
    onCell: "On a cell, after Esc",
    runAndAdvance: "Run, and go to the next cell",
    run: "Run, and stay",
    runAndInsert: "Run, and add a cell below",
    save: "Save now",
    complete: "Complete a name, or indent",
    signature: "Show a call's parameters, or unindent",
    leave: "Leave the editor",
    edit: "Edit the cell",
    above: "Go to the cell above",
    below: "Go to the cell below",
    addAbove: "Add a cell above",
    addBelow: "Add a cell below",
    toMarkdown: "Turn it into Markdown",
    toPython: "Turn it into Python",
  },

  // Outputs
  clipped: "Only the end of this long output is kept.",
  leftOut: (count: number) => `… ${number(count)} characters left out …`,
  cannotShow: (types: string) => `This output cannot be shown here: ${types}`,
  figure: "Figure",
  imageElsewhere: (name: string) => `Image on another site: ${name}`,
  repair: { punctuation: "Repair the characters", load_boston: "Replace load_boston" },

  // Pictures
  text: "Text",
  result: "result",
  axis: (axis: number) => `axis ${axis}`,
  gridOf: (name: string, shape: string) => `${name}, of shape ${shape}`,
  noElements: "no elements",
  pointAtResult: "Point at a result to see what made it.",
  andMore: (count: number) => `and ${number(count)} more`,
  tensorGone: "Run the cell again to see other parts of this tensor.",
  graph: "Graph of the ops",
  grad: "grad",
  chartOf: (names: string) => `Chart of ${names}`,
  progress: "Progress",
  pad: "Draw a digit here. On a keyboard, the arrows move the pen, and Space lowers or lifts it.",
  padEmpty: "Draw a digit",
  padReads: (digit: number) => `The network reads ${digit}`,
  padGone: "Run the cell again to use this pad.",
  clear: "Clear",

  // Exercises
  hint: "Hint",
  solution: "Solution",
  useSolution: "Put it in the cell",
  unchecked: "Run the cell to check your answer.",
  right: "That is right.",
  mistake: ({ subject, aspect, got, wanted }: Mistake) =>
    ({
      missing: `Not yet: \`${subject}\` still needs your answer.`,
      error: `Not yet: \`${subject}\` raised \`${got}\``,
      type: `Not yet: \`${subject}\` has the type \`${got}\`, and should be a \`${wanted}\`.`,
      shape: `Not yet: \`${subject}\` has the shape \`${got}\`, and should have \`${wanted}\`.`,
      dtype: `Not yet: \`${subject}\` has the dtype \`${got}\`, and should have \`${wanted}\`.`,
      value: `Not yet: \`${subject}\` is \`${got}\`, and should be \`${wanted}\`.`,
    })[aspect],

  // Tensors and files
  inspector: "Tensors and files",
  tensors: "Tensors",
  columns: ["Name", "Shape", "Type", "Memory"],
  noTensors: "No variable holds a tensor yet.",
  memoryInAll: (count: number, size: string) => `${counted(count, "tensor")} in all, using ${size}`,
  files: "Files",
  addFiles: "Add files…",
  filesExplained:
    "Code reads and writes these by name. They last until you leave this notebook, " +
    "and a restart keeps only those that you added.",
  downloadFile: (path: string) => `Download ${path}`,
  removeFile: (path: string) => `Remove ${path}`,
  fileAdded: (name: string) => `Added ${name}. Your code can open it by that name.`,
  couldNotAdd: (name: string, cause: string) => `Could not add ${name}: ${cause}`,
  couldNotFetchData: (cause: string) => `Could not fetch this notebook's data: ${cause}`,

  // Opening
  couldNotOpen: (name: string) => (cause: string) => `Could not open ${name}: ${cause}`,
  theLink: "the link",
  sharedOpened: "This notebook came in a link. None of it has run, so read it before you run it.",
  brokenLink: "it is incomplete or damaged. Ask for it again, or for the .ipynb file.",
  tooLongForALink: "the notebook is too large for one. Send the .ipynb file instead.",
  tooLarge: "it is larger than the limit of 50 MB.",
  tooManyCells: (count: number, limit: number) =>
    `it has ${number(count)} cells, and the limit is ${number(limit)}.`,
  otherExtension: "only .ipynb and .py files open as notebooks.",
  notUtf8: "it is not text in UTF-8. Save it again in that encoding.",
  notJson: (cause: string) => `it is not complete JSON, as an .ipynb is (${cause}).`,
  notANotebook: (part: string) => `it is not a Jupyter notebook: "${part}" is missing or wrong.`,
  otherNbformat: (format: number) =>
    `it is in Jupyter's format ${format}. Save it from a current Jupyter, which writes format 4.`,
  noSuchNotebook: "neither this site nor this browser has such a notebook.",
  notOnTheSite: (address: string) => `the site has no ${address}.`,

  // Saving
  storeFull: "Not saved: this browser's storage is full. Download the notebook to keep your work.",
  storeBlocked: (cause: string) =>
    `Not saved: this browser blocks storage (${cause}). Download the notebook to keep your work.`,
  couldNotReadStore: (cause: string) =>
    `This is the original, because saved work could not be read: ${cause}`,
  newerFormat: "a newer Sampan saved it. Reload the page.",
  copyOf: (name: string) => `${name} (copy)`,
  forked: (name: string) =>
    `Another tab has changed this notebook. Both versions are kept, and this one is now “${name}”.`,
  notebookDeleted: (name: string) => `Deleted “${name}”.`,
};
