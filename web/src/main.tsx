import { render } from "preact";
import housing from "../lessons/housing.md?raw";
import { parseLesson } from "./model/lesson.js";
import { Notebook } from "./model/notebook.js";
import { App } from "./ui/App.js";
import "./ui/theme.css";
import "./ui/page.css";
import "./ui/cell.css";

const notebook = new Notebook(parseLesson(housing));

addEventListener("beforeunload", (event) => {
  if (notebook.edited) event.preventDefault();
});
render(<App notebook={notebook} />, document.body);
