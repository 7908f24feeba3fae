import * as sp from "sampan";
import { train } from "./train.js";

postMessage(train(sp));
