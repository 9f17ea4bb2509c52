import { unpack } from "../../../../../bindings/js/src/packet";
import type { Answer, Call } from "../worker/messages";
import { randomDigits, Refusal, type BackEnd } from "./back_end";

const KEY = "understudy-run";
const PATIENCE_MS = 1000;

/** A run lasts as long as its tab, as the program's lasts until it is stopped. */
function runOfTab(): string {
  const fresh = randomDigits();
  try {
    if (!sessionStorage.getItem(KEY)) sessionStorage.setItem(KEY, fresh);
    return sessionStorage.getItem(KEY) ?? fresh;
  } catch {
    return fresh;
  }
}

/** Two tabs would overwrite each other's library, so the second waits for the first to close. */
async function becomeOnlyTab(): Promise<void> {
  if (!isSecureContext) return;
  const say = (text: string): void => document.getElementById("loading")?.replaceChildren(text);
  const waiting = "The studio is open in another tab. Close that one, and it goes on here.";
  const timer = setTimeout(say, PATIENCE_MS, waiting);
  await new Promise<unknown>((granted) => {
    navigator.locks.request(KEY, () => new Promise(() => granted(null))).catch(granted);
  });
  clearTimeout(timer);
  say("Loading the studio…");
}

interface Waiting {
  call: Call;
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
}

export class InWorker implements BackEnd {
  private readonly run = runOfTab();
  private readonly turn = becomeOnlyTab();
  private readonly waiting = new Map<number, Waiting>();
  private worker: Worker | null = null;
  private calls = 0;
  private progress = 0;

  constructor(private readonly warn: (text: string) => void) {
    // Without it the page only lacks its copy for use offline.
    if ("serviceWorker" in navigator)
      navigator.serviceWorker.register("offline.js").catch(() => null);
  }

  /** The worker does one thing at a time, so what concerns an export under way is done here. */
  async ask(route: string, request: unknown): Promise<unknown> {
    if (route === "progress") return this.progress;
    if (route === "cancel") return this.cancel();
    if (route === "export") this.progress = 0;
    // Else a browser may clear the library and the projects when its disk runs low.
    if ((route === "save" || route === "rename") && isSecureContext)
      void navigator.storage.persist();
    return this.post(route, request);
  }

  upload(drop: string, name: string, file: Blob): Promise<unknown> {
    return this.post("upload", { drop, name }, file);
  }

  private async post(route: string, request: unknown, file?: Blob): Promise<unknown> {
    await this.turn;
    const call = { id: ++this.calls, run: this.run, route, request, file };
    return new Promise((resolve, reject) => {
      this.waiting.set(call.id, { call, resolve, reject });
      (this.worker ??= this.start()).postMessage(call);
    });
  }

  private start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => this.take(data);
    worker.onerror = () => {
      for (const { reject } of this.waiting.values())
        reject(new Error("The studio cannot start its worker. Reload the page."));
      this.waiting.clear();
      this.restart();
    };
    return worker;
  }

  private restart(): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = null;
    for (const { call } of this.waiting.values()) (this.worker ??= this.start()).postMessage(call);
  }

  private cancel(): null {
    const running = [...this.waiting.values()].find(({ call }) => call.route === "export");
    if (!running) return null;
    this.waiting.delete(running.call.id);
    running.resolve(null);
    this.restart();
    return null;
  }

  private take(answer: Answer): void {
    if (answer.kind === "warning") this.warn(answer.text);
    if (answer.kind === "progress") this.progress = answer.share;
    if (!("id" in answer)) return;
    const asked = this.waiting.get(answer.id);
    this.waiting.delete(answer.id);
    if (answer.kind === "reply") return asked?.resolve(unpack(answer.packet));
    asked?.reject(new (answer.isFatal ? Error : Refusal)(answer.text));
    if (answer.isFatal) this.restart();
  }
}
