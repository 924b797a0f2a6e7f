// Shows push messages, and opens their pages. It caches nothing, so pages are never out of date.

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("push", (event) => {
  const { title, body, path, actions, tag } = event.data.json();
  const shown = self.registration.showNotification(title, {
    body,
    tag,
    renotify: true,
    icon: "/static/notifications/icon-192.png",
    data: { path },
    actions: actions.map(({ label, path }) => ({ title: label, action: path })),
  });
  event.waitUntil(shown);
});

async function openPage(path) {
  const address = new URL(path, self.location.origin).href;
  const open = (await self.clients.matchAll({ type: "window" })).find(({ url }) => url === address);
  return open ? open.focus() : self.clients.openWindow(address);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.action || event.notification.data.path));
});
