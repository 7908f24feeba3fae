import * as sp from "sampan";
import { train } from "./train.js";

document.querySelector("output").textContent = train(sp);
