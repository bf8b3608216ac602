// The service worker. It serves one whole release from a cache, so that a page never mixes two.

/** Filled in by `www/bundle.mjs`. Any change to the site changes this script, which is how browsers notice one. */
declare const RELEASE: { id: string; files: string[] };

interface Extendable extends Event {
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
  request: Request;
}

const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: Extendable) => void): void;
};

/** Other sites on the same origin have caches too. */
const family = `greenproof ${worker.registration.scope} `;
const cacheName = family + RELEASE.id;

worker.addEventListener("install", (event) => {
  // The browser's own cache may still hold the last release.
  const requests = RELEASE.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("message", () => worker.skipWaiting());

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  if (!event.request.url.startsWith(worker.registration.scope)) return;
  const cached = caches.match(event.request.url.replace(/\/index\.html\b/, "/"), { cacheName, ignoreSearch: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});

async function takeOver(): Promise<void> {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

export {};
