// The service worker. It keeps one whole version of the site, so that it opens with no network.

/** site.mjs fills these in. */
declare const FILES: string[];
declare const VERSION: string;

interface Lasting extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// Another copy of the site on this origin has caches of its own.
const PREFIX = `understudy ${location.pathname} `;
const NAME = PREFIX + VERSION;

function on(name: string, handle: (event: Lasting) => void): void {
  addEventListener(name, (event) => handle(event as Lasting));
}

on("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(NAME).then((cache) => cache.addAll(requests)));
});

on("activate", (event) => {
  const isOld = (name: string): boolean => name.startsWith(PREFIX) && name !== NAME;
  event.waitUntil(
    caches.keys().then((all) => Promise.all(all.filter(isOld).map((name) => caches.delete(name)))),
  );
});

on("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  event.respondWith(
    caches.match(address, { cacheName: NAME }).then(async (kept) =>
      // A host may have redirected index.html, and a browser refuses such a reply for a page.
      kept ? new Response(kept.body, kept) : fetch(event.request),
    ),
  );
});

export {};
