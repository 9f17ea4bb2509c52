import "./styles/index.css";

import { render } from "preact";

import { attempt } from "./state/messages";
import { openGiven } from "./state/opening";
import { keepSaving } from "./state/saving";
import { readLibrary, server } from "./state/server";
import { resume } from "./state/storage";
import { App } from "./ui/app";
import { listenToKeys } from "./ui/keys";
import { LiveApp } from "./ui/live_app";

if (!server.isLive) {
  attempt("Opening…", async () => {
    if (await resume()) await openGiven();
  });
  attempt("", readLibrary);
  keepSaving();
  listenToKeys();
}
document.getElementById("loading")?.remove();
render(server.isLive ? <LiveApp /> : <App />, document.body);
