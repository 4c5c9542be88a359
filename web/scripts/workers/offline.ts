// Keeps the drill, and the pages visited since, for when there is no network.
declare const self: ServiceWorkerGlobalScope;
declare const NEEDED: string[]; // these two are filled in by the build
declare const EDITION: string;

const PREFIX = `signal-combination ${self.registration.scope} `;
const CACHE = PREFIX + EDITION;
const PATIENCE = 4000; // milliseconds that a bad connection gets, before the kept copy is used

async function keepNeeded() {
  const cache = await caches.open(CACHE);
  await cache.addAll(NEEDED.map((path) => new Request(path, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOld() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  const url = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = await cache.match(url);
  if (kept && url.includes("/live/")) return kept; // that folder is named for what it holds
  const fresh = fetch(request).then((response) => {
    if (response.status === 200) void cache.put(url, response.clone());
    return response;
  });
  if (!kept) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fresh.catch(() => kept), late]);
}

self.addEventListener("install", (event) => event.waitUntil(keepNeeded()));
self.addEventListener("activate", (event) => event.waitUntil(dropOld()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});

export {};
