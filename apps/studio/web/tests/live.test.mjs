// `understudy stream` shows in the studio what a sender on another OSC library performs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { inBrowser, launchBrowser, ROOT, Sandbox, User } from "./harness.mjs";

const FRAMES = 30;

async function lineFrom(lines, pattern) {
  for (;;) {
    const { value, done } = await lines.next();
    assert.ok(!done, `nothing like ${pattern} was printed`);
    if (pattern.test(value)) return value.match(pattern)[1];
  }
}

test("a stream moves the character in the page", { skip: inBrowser }, async (t) => {
  const [box, browser] = [new Sandbox(), await launchBrowser()];
  const start = (program, ...words) => {
    const child = spawn(program, words, { ...box.options, stdio: ["pipe", "pipe", "inherit"] });
    t.after(() => child.kill());
    return [child, createInterface(child.stdout)[Symbol.asyncIterator]()];
  };
  t.after(() => browser.close().then(() => box.remove()));
  const [stream, said] = start(
    "understudy",
    ..."stream --to gardener.glb --listen 0 --no-open".split(" "),
  );
  const port = await lineFrom(said, /127\.0\.0\.1:(\d+)$/);
  const user = await User.arrive(
    await User.newContext(browser),
    await lineFrom(said, /(http:\S+)/),
  );
  await user.page.getByText("Waiting for a VMC sender").waitFor();
  await user.page.locator("canvas[data-engine]").waitFor();
  const standing = await user.picture();

  const [sender] = start("node", join(ROOT, "tests/workflow/vmc_peer.mjs"), String(FRAMES));
  sender.stdin.write(`${port}\n`);
  await once(sender, "exit");
  // A sender that is held up in mid-frame counts as two, so the number is not exact.
  await user.page.getByText(/^Live: \d\d frames$/).waitFor();
  assert.notEqual(await user.picture(), standing);
  assert.deepEqual(user.problems, []);

  stream.kill("SIGINT");
  assert.equal((await once(stream, "exit"))[0], 0);
  await user.page.getByText("The stream has ended").waitFor();
  assert.ok(!existsSync(box.path("home/projects")));
});
