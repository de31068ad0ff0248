// The browser's two stores. A page in another site's frame may be denied them, and then remembers until it closes.

function storeOrMemory(name) {
  try {
    if (window[name]) return window[name];
  } catch {
    // Denied.
  }
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, String(value)),
    removeItem: (key) => items.delete(key),
  };
}

export const browserStore = storeOrMemory("localStorage");
export const tabStore = storeOrMemory("sessionStorage");
