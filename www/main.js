import init from "./app/playground.js";

init().catch((error) => {
  document.getElementById("app").textContent = `Greenproof could not start (${error}). Reload to try again.`;
});
