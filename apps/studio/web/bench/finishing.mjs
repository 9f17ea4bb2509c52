// Times a drag of a hand until the page has posed its scene with the new motion, and the library's
// table with 500 clips. Drawing is left out. node bench/finishing.mjs CHARACTER CLIP
import { cpSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";

import { launchBrowser, Sandbox, User } from "../tests/harness.mjs";

const STEPS = 20;
const CLIPS = 500;

/** Runs in the page. The status line changes after the scene has taken the motion. */
function timeDrags() {
  const status = document.querySelector("[role=status]");
  let start = 0;
  window.drags = [];
  addEventListener("pointermove", () => (start = performance.now()), true);
  new MutationObserver(() => {
    if (status.dataset.state === "solved") window.drags.push(performance.now() - start);
  }).observe(status, { attributes: true });
}

/** Runs in the page: the script and the layout that each scroll, sort and tick takes. */
async function timeTable(steps) {
  const table = document.querySelector(".library .scroll");
  const timed = async (act) => {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    act();
    for (let tick = 0; tick < 5; tick++) await null;
    table.lastElementChild.lastElementChild.getBoundingClientRect();
    return performance.now() - start;
  };
  const times = { scroll: [], sort: [], choose: [] };
  for (let step = 0; step < steps; step++) {
    times.scroll.push(
      await timed(() => table.dispatchEvent(new Event("scroll"), (table.scrollTop += 300))),
    );
    times.sort.push(await timed(() => table.querySelectorAll(".heading button")[step % 4].click()));
    times.choose.push(await timed(() => table.querySelector("[role=cell] input").click()));
  }
  return times;
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], worst: sorted.at(-1) };
}

async function inStudio(files, work) {
  const studio = await box.startStudio(...files);
  try {
    const user = await User.open(browser, studio.address);
    await user.solvedAndPaused();
    const outcome = await work(user, user.page);
    await user.page.context().close();
    return outcome;
  } finally {
    await studio.stop();
  }
}

User.draws = false;
const [box, browser] = [new Sandbox(), await launchBrowser()];
try {
  const files = process.argv.slice(2, 4).map((file) => resolve(file));
  const hand = JSON.parse(box.run("understudy", "map", files[0], "--json")).slots.leftHand;
  const drag = await inStudio(files, async (user, page) => {
    await user.button("Fix").click();
    const { x, y } = await user.findJoint(hand);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.evaluate(timeDrags);
    for (let step = 1; step <= STEPS; step++) {
      await page.waitForTimeout(100);
      await user.untilSolve("answered", () => page.mouse.move(x, y - 3 - 2 * step));
      await user.solved();
    }
    return summary(await page.evaluate(() => window.drags));
  });

  mkdirSync(box.path("clips"));
  box.run("understudy", "convert", "runner.glb", "-o", "walk.bvh");
  for (let clip = 0; clip < CLIPS; clip++)
    cpSync(box.path("walk.bvh"), box.path("clips", `walk ${clip}.bvh`));
  const table = await inStudio(["gardener.glb", "clips"], async (user, page) => {
    const start = performance.now();
    await user.button("Library").click();
    await page.locator(`[data-measured="${CLIPS}"]`).waitFor({ timeout: 600_000 });
    const seconds = (performance.now() - start) / 1000;
    const times = Object.entries(await page.evaluate(timeTable, STEPS));
    return { seconds, ...Object.fromEntries(times.map(([name, all]) => [name, summary(all)])) };
  });
  console.log(JSON.stringify({ drag, table }));
} finally {
  await browser.close();
  box.remove();
}
