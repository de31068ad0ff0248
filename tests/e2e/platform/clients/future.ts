// Reads answers from a later release through the generated types, and prints what it made of them as JSON.
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

declare const process: { argv: string[] };

const answers = JSON.parse(process.argv[2]);
const api = createClient<paths>({
  baseUrl: "http://spadille.invalid",
  fetch: async (request) => {
    const body = answers[new URL(request.url).pathname];
    return new Response(JSON.stringify(body), { status: body.code ? body.status : 200 });
  },
});

const of = (game_id: string) => ({ params: { path: { game_id } } });
const { data: page } = await api.GET("/v1/games/{game_id}/events", of("a"));
const { data: game } = await api.GET("/v1/games/{game_id}", of("a"));
const { error } = await api.GET("/v1/games/{game_id}", of("b"));
const seen = page!.items.map((event) =>
  event.type === "game_created" ? `a table for ${event.data.ante}` : `skipped ${event.type} ${event.version}`,
);
// This compiles only while the sets are open.
const lost = error?.code === "coin_lost" && game?.variant === "coin_toss";
console.log(JSON.stringify([...seen, game?.variant, game?.phase, lost && error.code]));
