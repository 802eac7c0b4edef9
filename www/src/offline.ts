// The service worker. It keeps whole releases, each in a cache of its own, so that old and new files never mix.

/** Put in front of this script by xtask. */
declare const RELEASE: { folder: string; assets: string[] };
declare const self: ServiceWorkerGlobalScope;

const home: string = self.registration.scope;
// Other copies of oword may live on the same host.
const prefix = `oword ${home} `;
const current: string = prefix + RELEASE.folder;

/** How long to wait for the server's page before the kept one is shown. */
const PATIENCE_MS = 3000;

async function keepRelease(): Promise<void> {
  const page = await fetch(home, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.folder)) {
    throw new Error("the server is between two releases");
  }
  const cache = await caches.open(current);
  await cache.addAll(RELEASE.assets.map((name) => `${RELEASE.folder}/${name}`));
  await cache.put(home, page);
}

/** Runs only once every tab that the last service worker served is closed. */
async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== current);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The page names its release, so it comes from the server whenever the server answers. */
async function page(): Promise<Response> {
  const fresh = await fetch(home, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() =>
    Response.error(),
  );
  return fresh.ok ? fresh : ((await caches.match(home, { cacheName: current })) ?? fresh);
}

async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepRelease()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === home || address === `${home}index.html`) {
    event.respondWith(page());
  } else if (address.startsWith(`${home}assets-`)) {
    event.respondWith(asset(event.request));
  }
});

export {};
