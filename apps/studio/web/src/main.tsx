import "./styles/index.css";

import { render } from "preact";

import { attempt } from "./state/messages";
import { openGiven } from "./state/opening";
import { readLibrary } from "./state/server";
import { keepWork } from "./state/storage";
import { App } from "./ui/app";
import { listenToKeys } from "./ui/keys";

if (!keepWork()) openGiven();
attempt("", readLibrary);
listenToKeys();
document.getElementById("loading")?.remove();
render(<App />, document.body);
