import { load } from "sampan/load";
import { train } from "./train.js";

load().then((sp) => postMessage(train(sp)));
