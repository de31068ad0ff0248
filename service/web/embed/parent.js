// Messages to and from the page round the frame, which must be on an origin that the service lists.

const PREFIX = "spadille:";
let origins = document.documentElement.dataset.origins.split(" ").filter(Boolean);
if (origins.includes(location.ancestorOrigins?.[0])) origins = [location.ancestorOrigins[0]];

/** Where the parent's origin is withheld, each listed one is tried until it speaks. Only the right one is delivered. */
export function tell(type, fields = {}) {
  for (const origin of origins) parent.postMessage({ type: PREFIX + type, ...fields }, origin);
}

/** For the page's developer. A player can do nothing about it. */
export const complain = (text) => console.error(`Spadille: ${text}`);

/** `handlers` has a function for each type of message, without its prefix. */
export function listen(handlers) {
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !origins.includes(origin)) return;
    if (typeof data?.type !== "string" || !data.type.startsWith(PREFIX)) return;
    origins = [origin];
    const type = data.type.slice(PREFIX.length);
    if (Object.hasOwn(handlers, type)) handlers[type](data);
    else complain(`${data.type} is not a message that the table takes.`);
  });
}
