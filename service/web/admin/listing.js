// Rows and columns, for the console's lists.

import { button, html, put } from "../dom.js";

export const when = (time) => html("time", { datetime: time }, `${time.slice(0, 19).replace("T", " ")} UTC`);
export const link = (place, ...label) => html("a", { href: `#${new URLSearchParams(place)}` }, label);
export const code = (text) => text && html("code", {}, text);
export const row = (cells) =>
  html(
    "tr",
    {},
    cells.map((cell) => html("td", {}, cell)),
  );

export function listing(headings, rows) {
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      headings.map((heading) => html("th", { scope: "col" }, heading)),
    ),
  );
  return html("div", { class: "listing" }, html("table", {}, head, html("tbody", {}, rows)));
}

/** One of the API's lists, a page at a time. `read(cursor)` gives a page, and `cells(item)` a row. */
export async function pagedListing({ headings, read, cells, none }) {
  const list = listing(headings, []);
  const foot = html("div");
  async function more(cursor) {
    const { items, next_cursor: next } = await read(cursor);
    list.querySelector("tbody").append(...items.map((item) => row(cells(item))));
    list.hidden = !list.querySelector("td");
    const again = async ({ target }) => {
      target.disabled = true;
      await more(next).finally(() => (target.disabled = false));
    };
    put(foot, next ? button("Show more", again) : list.hidden && html("p", { class: "dim" }, none));
  }
  await more();
  return [list, foot];
}
