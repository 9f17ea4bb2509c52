// Times a slider's input event until the page has posed its scene with the new motion. Drawing is
// left out, as it depends on the graphics card. node bench/slider.mjs CHARACTER CLIP
import { resolve } from "node:path";

import { launchBrowser, Sandbox, User } from "../tests/harness.mjs";

const SLIDERS = ["Left foot", "Right foot", "Left hand", "Right hand"];
// No value comes twice, so no result comes from the server's cache.
const VALUES = [0.2, 0.4, 0.6, 0.8, 0.9];

/** Runs in the page. The status line changes after the scene has taken the motion. */
function timeChange(slider, value) {
  const status = document.querySelector("[role=status]");
  return new Promise((done) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (status.dataset.state !== "solved") return;
      observer.disconnect();
      done(performance.now() - start);
    });
    observer.observe(status, { attributes: true });
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

const box = new Sandbox();
const studio = await box.startStudio(...process.argv.slice(2).map((file) => resolve(file)));
const browser = await launchBrowser();
try {
  const user = await User.open(browser, studio.address);
  await user.solvedAndPaused();
  const times = [];
  for (const name of SLIDERS) {
    for (const value of VALUES) {
      // Waits for the figures and the drawing, which without a graphics card takes the processor.
      await user.page.waitForTimeout(500);
      await user.picture();
      times.push(await user.slider(name).evaluate(timeChange, value));
    }
  }
  times.sort((a, b) => a - b);
  console.log(
    JSON.stringify({ median: times[times.length / 2], best: times[0], worst: times.at(-1) }),
  );
} finally {
  await browser.close();
  await studio.stop();
  box.remove();
}
