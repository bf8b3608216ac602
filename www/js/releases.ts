// Installs the service worker. A new release takes over at the next load, or when the user asks: never mid-edit.

import { emit } from "./events.js";

let registration: ServiceWorkerRegistration | undefined;
let isUpdating = false;

/** Does nothing where there are no service workers, as on plain HTTP: the page then needs its server. */
export async function workOffline(): Promise<void> {
  const container: ServiceWorkerContainer | undefined = navigator.serviceWorker;
  let wasControlled = Boolean(container?.controller);
  registration = await container?.register("offline.js").catch(() => undefined);
  if (!container || !registration) return;
  container.oncontrollerchange = () => {
    if (isUpdating) location.reload();
    else if (wasControlled) emit({ type: "release" });
    wasControlled = true;
  };
  if (registration.waiting && wasControlled) return update();
  registration.onupdatefound = watchInstall;
  watchInstall();
  // Browsers look for a release on their own only some time after a load. Offline, there is none to find.
  if (wasControlled) registration.update().catch(() => undefined);
}

export function update(): void {
  isUpdating = true;
  if (registration?.waiting) registration.waiting.postMessage("take over");
  else location.reload();
}

function watchInstall(): void {
  const next = registration?.installing;
  if (!next || !registration?.active) return;
  next.onstatechange = () => next.state === "installed" && emit({ type: "release" });
}
