import type { Mistake } from "../kernel/protocol.js";

const number = (count: number) => count.toLocaleString("en");
const counted = (count: number, noun: string) =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const listed = (names: string[]) =>
  names.length > 3
    ? `${names.slice(0, 3).join(", ")} and ${number(names.length - 3)} more`
    : names.join(", ");

export const en = {
  tag: "en",
  otherLanguage: { locale: "zh" as "en" | "zh", tag: "zh-Hans", name: "中文" },

  // The page
  skipToCells: "Skip to the cells",
  contents: "Contents",
  course: "Course",
  classNotebooks: "Your class",
  pagesOf: (chapter: string) => `Pages of ${chapter}`,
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
  deleted: "Deleted",
  availableOffline: "Available offline.",
  partlyOffline: "Available offline, with the packages and data that you have used.",
  storeRest: (size: string) => `Store the rest (${size})`,
  storingRest: (size: string) => `Storing… ${size} to go`,
  restNotStored: "Some files could not be stored. Check the network and the free disk space.",
  independent: "Sampan is independent of PaddlePaddle.",
  dropHere: "Drop a notebook to open it, or files and folders for your code to read",
  undo: "Undo",
  redo: "Redo",
  dismiss: "Dismiss",
  close: "Close",

  // The kernel
  loadingPackage: (name: string) => `Loading ${name}…`,
  status: {
    loading: "Loading Python…",
    ready: "Ready",
    running: "Running…",
    background: "Running in the background…",
    stopping: "Stopping…",
    failed: "Not started",
  },
  runAll: "Run All",
  stop: "Stop",
  restart: "Restart",
  dialectTip: "Scalars have shape [1], as most older tutorials expect",
  gpuTip: "Compute on this device's GPU, through WebGPU",
  softwareAdapter: (name: string) => `${name} (software)`,
  unavailable: "unavailable",
  noGpu: (cause: string) => `The GPU cannot be used, so tensors stay on the CPU: ${cause}`,
  restarted: "Restarted: all variables are gone.",
  willNotStop:
    "The code has not stopped yet. You can wait for it, or restart, which keeps your files " +
    "and forgets all variables.",
  restartAnyway: "Restart now",
  endedByRestart: "Ended by a restart.",
  crashed: (cause: string) => `Python crashed and restarted, so the variables are gone: ${cause}`,
  couldNotStart: (cause: string) => `Python could not start: ${cause}. Restart tries again.`,

  // The File menu
  file: "File",
  newNotebook: "New notebook",
  open: "Open .ipynb, .md or .py…",
  download: "Download .ipynb",
  share: "Share as a link…",
  reset: "Reset to the original",
  deleteNotebook: "Delete notebook",
  shortcuts: "Keyboard shortcuts",
  link: "Link",
  linkExplained:
    "The link itself holds the cells, so nothing is uploaded. It leaves out outputs and your files.",
  copy: "Copy",
  copied: "Copied",
  copyByHand: "Copy the selected link",
  couldNotShare: (cause: string) => `Could not make a link: ${cause}`,
  couldNotDelete: (cause: string) => `Could not delete it: ${cause}`,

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
  cellCut: "Cell cut. V pastes it.",
  nothingToPaste: "There is no cell to paste. C copies one, and X cuts one.",
  wasReset: "The notebook is as it first was.",
  wasRestored: "The earlier version is back.",
  undoKeepsCell: "Undo does not remove a cell that you have written in. Delete does.",
  runAbove: "Run the cells above, then this one",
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
    cut: "Cut the cell",
    copy: "Copy the cell",
    pasteBelow: "Paste a cell below",
    pasteAbove: "Paste a cell above",
    toMarkdown: "Turn it into Markdown",
    toPython: "Turn it into Python",
  },

  // Outputs
  clipped: "Only the end of this long output is kept.",
  leftOut: (count: number) => `… ${number(count)} characters left out …`,
  cannotShow: (types: string) => `This output cannot be shown here: ${types}`,
  figure: "Figure",
  input: "Input",
  inputHint: "Type, then press Enter",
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
  mistake({ subject, aspect, got, wanted, say }: Mistake) {
    if (aspect === "error" && !subject) return `Not yet: checking your answer raised \`${got}\``;
    if (say) return `Not yet: ${say[0]}`;
    return {
      missing: `Not yet: \`${subject}\` still needs your answer.`,
      error: `Not yet: \`${subject}\` raised \`${got}\``,
      type: `Not yet: \`${subject}\` has the type \`${got}\`, and should be a \`${wanted}\`.`,
      shape: `Not yet: \`${subject}\` has the shape \`${got}\`, and should have \`${wanted}\`.`,
      dtype: `Not yet: \`${subject}\` has the dtype \`${got}\`, and should have \`${wanted}\`.`,
      value: `Not yet: \`${subject}\` is \`${got}\`, and should be \`${wanted}\`.`,
    }[aspect];
  },

  // Tensors and files
  inspector: "Tensors and files",
  tensors: "Tensors",
  columns: ["Name", "Shape", "Type", "Memory"],
  noTensors: "No variable holds a tensor yet.",
  memoryInAll: (count: number, size: string) => `${counted(count, "tensor")} in all, using ${size}`,
  files: "Files",
  restOfCourse: "In the course's other folders",
  addFiles: "Add files…",
  filesExplained: "Code reads and writes these by name. They are saved with this notebook.",
  downloadFile: (path: string) => `Download ${path}`,
  removeFile: (path: string) => `Remove ${path}`,
  filesAdded: (names: string[]) => `Added ${listed(names)} to this notebook's files.`,
  openAsNotebook: (name: string) => `Open ${name} as a notebook`,
  theDrop: "what was dropped",
  couldNotAdd: (name: string) => (cause: string) => `Could not add ${name}: ${cause}`,
  fileTooLarge: "it is larger than the limit of 1 GB.",
  tooManyFiles: (limit: number) => `it holds more than the limit of ${number(limit)} files.`,
  couldNotUnpack: (name: string) => (cause: string) => `Could not unpack ${name}: ${cause}`,
  zipTooLarge: "it holds more than the limit of 1 GB.",
  zipNotUtf8: "the names in it are not in UTF-8. Unpack it on your computer, and drop the folder.",
  zipLeavesFolder: (path: string) => `${path} would lie outside the working folder.`,

  // The class
  couldNotFetch: (path: string, cause: string) => `Could not fetch the class's ${path}: ${cause}`,
  isOutdated: "Your teacher has changed this notebook. This is your copy of the earlier version.",
  takeNewEdition: "Open the new version",
  workKeptAs: (name: string) =>
    `This is the new version. Your work on the earlier one is in “${name}”.`,
  isWithdrawn: "The class no longer has a notebook at this address. This is your work on it.",
  wasRenamed: "This notebook had another address before, and you have worked on it there.",
  openEarlierWork: "Open that work",
  hidesClassFiles: (paths: string[]) =>
    `Code reads your own ${listed(paths)}, and not the class's.`,
  useClassFiles: "Use the class's",

  // History
  history: "History",
  historyExplained: (days: number) =>
    `What you replace or delete stays here for ${days} days. Restoring loses nothing.`,
  deletedNotebooks: "Deleted notebooks",
  earlierVersions: "Earlier versions of this notebook",
  earlierFiles: "Earlier versions of its files",
  before: {
    edit: "Before an edit",
    deleteCell: "Before a cell was deleted",
    reset: "Before a reset",
    restore: "Before another version came back",
    undo: "Before an undo or a redo",
    replaceFile: "Replaced",
    removeFile: "Removed",
  },
  restore: "Restore",
  couldNotRestore: (cause: string) => `Could not restore it: ${cause}`,
  versionExpired: "it is no longer in the history.",
  emptyHistory: "Empty the history…",
  emptyingExplained:
    "This removes the deleted notebooks and the history of all notebooks on this site.",
  emptyForGood: "Remove them for good",

  // Opening
  couldNotOpen: (name: string) => (cause: string) => `Could not open ${name}: ${cause}`,
  theLink: "the link",
  sharedOpened: "This notebook came in a link. None of it has run, so read it before you run it.",
  sharedBefore: "You have opened this link before. This is your copy, with your changes.",
  freshCopy: "Open a fresh copy",
  isUntrusted:
    "This notebook may be somebody else's. Its code runs apart from your other notebooks, and on " +
    "one thread.",
  trust: "Trust it and restart",
  brokenLink: "it is incomplete or damaged. Ask for it again, or for the .ipynb file.",
  tooLongForALink: "the notebook is too large for one. Send the .ipynb file instead.",
  tooLarge: "it is larger than the limit of 50 MB.",
  tooManyCells: (count: number, limit: number) =>
    `it has ${number(count)} cells, and the limit is ${number(limit)}.`,
  otherExtension: "only .ipynb, .md and .py files open as notebooks.",
  notUtf8: "it is not text in UTF-8. Save it again in that encoding.",
  notJson: (cause: string) => `it is not complete JSON, as an .ipynb is (${cause}).`,
  notANotebook: (part: string) => `it is not a Jupyter notebook: "${part}" is missing or wrong.`,
  otherNbformat: (format: number) =>
    `it is in Jupyter's format ${format}. Save it from a current Jupyter, which writes format 4.`,
  noSuchNotebook:
    "neither this site nor this browser has such a notebook. File → History lists deleted ones.",
  notOnTheSite: (address: string) => `the site has no ${address}.`,

  // Saving
  notebookNotSaved: (name: string, cause: string) =>
    `Not saved: “${name}”, as ${cause} Download the notebook to keep your work.`,
  fileNotSaved: (path: string, count: number, cause: string) =>
    `${path}${count > 1 ? ` and ${counted(count - 1, "other file")}` : ""}, as ${cause}`,
  inNotebook: (name: string, failure: string) =>
    `Not saved in “${name}”: ${failure} Tensors and files has the download.`,
  storeFull: "this browser's storage is full. Emptying File → History may make room.",
  storeBlocked: (cause: string) => `this browser blocks storage (${cause}).`,
  couldNotImport: (cause: string) =>
    `Work that an earlier Sampan saved could not be read: ${cause}`,
  isDeleted: "Another tab has deleted this notebook. Changing it here brings it back.",
  couldNotReadStore: (cause: string) =>
    `This is the original, because saved work could not be read: ${cause}`,
  newerFormat: "a newer Sampan saved it. Reload the page.",
  copyOf: (name: string) => `${name} (copy)`,
  forked: (name: string) =>
    `Another tab has changed this notebook. Both versions are kept, and this one is now “${name}”.`,
  notebookDeleted: (name: string) => `Deleted “${name}”.`,
};
