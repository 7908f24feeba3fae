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
for (const move of ["wheel", "pointerdown", "keydown"]) {
  const stopFollowing = () => {
    notebook.following = false;
  };
  addEventListener(move, stopFollowing, { capture: true, passive: true });
}
render(<App notebook={notebook} />, document.body);
