// One player's token, kept in memory and renewed by asking the page.

import { Api } from "../client/api.js";

const EARLY_MS = 60_000;
const LEAST_GAP_MS = 1000;
// A tap must not stake money long after it was made.
const PATIENCE_MS = 15_000;

/** Only to know when to ask, and whose it is. The service judges the token. */
function claimsOf(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))) ?? {};
  } catch {
    return {};
  }
}

/** `ask()` asks the page for a token, which comes through `take`. A session ends when `signal` aborts. */
export function createSession(token, { ask, signal }) {
  const api = new Api(token);
  let timer, awaited, arrive;

  function askBeforeExpiry() {
    clearTimeout(timer);
    const left = claimsOf(api.token).exp * 1000 - api.now();
    if (left > 0 && !signal.aborted) timer = setTimeout(ask, Math.max(left - EARLY_MS, left / 2, LEAST_GAP_MS));
  }

  api.renew = (refused) => {
    if (signal.aborted || refused !== api.token) return !signal.aborted;
    return (awaited ??= new Promise((resolve) => {
      arrive = resolve;
      setTimeout(resolve, PATIENCE_MS, false);
      ask();
    }).finally(() => (awaited = null)));
  };

  function take(fresh) {
    api.token = fresh;
    arrive?.(true);
    askBeforeExpiry();
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  return { api, take, askBeforeExpiry, isSamePlayer: (other) => claimsOf(other).sub === claimsOf(token).sub };
}
