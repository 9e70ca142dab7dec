// The service worker. It keeps one whole version of the page, and a new one waits until the old one's tabs are closed.

// The builder fills these in.
const VERSION = 'VERSION';
const FILES = ['FILES'];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** A host may have several copies of the page. */
const PREFIX = `chuhe ${worker.registration.scope} `;

async function store() {
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(['.', ...FILES].map((file) => new Request(file, { cache: 'no-cache' })));
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  await Promise.all([worker.clients.claim(), ...old.map((name) => caches.delete(name))]);
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/[?#].*/, '').replace(/\/index\.html$/, '/');
  return await caches.match(url, { cacheName: PREFIX + VERSION, ignoreVary: true }) ?? fetch(request);
}

worker.addEventListener('install', (event) => event.waitUntil(store()));
worker.addEventListener('activate', (event) => event.waitUntil(takeOver()));
worker.addEventListener('fetch', (event) => {
  if (event.request.method === 'GET') event.respondWith(answer(event.request));
});
