// Plays a whole game of each variant through the generated types alone, and prints what happened as JSON.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

declare const process: { argv: string[] };
type Schemas = components["schemas"];

const [baseUrl, platformKey] = process.argv.slice(2);
const connect = (token: string) => createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const platform = connect(platformKey);
type Api = typeof platform;

async function ok<T>(request: Promise<{ data?: T; error?: Schemas["Problem"] }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

async function join(name: string): Promise<[string, Api]> {
  const session = await ok(platform.POST("/v1/players", { body: { external_id: crypto.randomUUID(), name } }));
  await ok(
    platform.POST("/v1/players/{player_id}/deposits", {
      params: { path: { player_id: session.id }, header: { "Idempotency-Key": "first" } },
      body: { amount: 10_000, currency: "USD" },
    }),
  );
  return [session.id, connect(session.token)];
}

async function move(player: Api, game_id: string): Promise<Schemas["MoveResult"]> {
  const params = { path: { game_id } };
  const { actions, turn } = await ok(player.GET("/v1/games/{game_id}", { params }));
  for (const { name, count, suspect } of actions) {
    const body = { turn: turn.number };
    if (name === "roll") return ok(player.POST("/v1/games/{game_id}/roll", { params, body }));
    if (name === "draw") return ok(player.POST("/v1/games/{game_id}/draw", { params, body: { count: count?.max } }));
    if (name === "vote" && suspect) {
      return ok(player.POST("/v1/games/{game_id}/vote", { params, body: { suspect: suspect.one_of[0] } }));
    }
  }
  return ok(player.POST("/v1/games/{game_id}/pass", { params }));
}

async function play(variant: Schemas["Variant"]["id"]) {
  const players = new Map(await Promise.all(["Ann", "Bo", "Cleo", "Dev"].map(join)));
  // Only the fields that matter here: the rest have defaults.
  let game = await ok(platform.POST("/v1/games", { body: { variant, ante: 100, currency: "USD", max_players: 4 } }));
  const path = { game_id: game.id };
  for (const player of players.values()) {
    game = (await ok(player.POST("/v1/games/{game_id}/ante", { params: { path } }))).game;
  }
  const { error } = await platform.POST("/v1/games/{game_id}/start", { params: { path } });
  while (game.status === "playing") game = (await move(players.get(game.waiting_for[0])!, game.id)).game;
  while (!game.settled) {
    await ok(platform.GET("/v1/games/{game_id}/events", { params: { path, query: { after: game.version, wait: 5 } } }));
    game = await ok(platform.GET("/v1/games/{game_id}", { params: { path } }));
  }

  const { events } = await ok(platform.GET("/v1/games/{game_id}/proof", { params: { path } }));
  const listed = await ok(platform.GET("/v1/transactions", { params: { query: { game: game.id } } }));
  return {
    id: game.id,
    refusal: error?.code,
    // The type narrows the data.
    winners: events.flatMap((event) => (event.type === "game_finished" ? event.data.winners : [])),
    paid: typeof listed === "string" ? null : listed.items.reduce((sum, row) => sum + (row.type === "credit" ? row.amount : 0), 0),
  };
}

const played = [];
for (const variant of (await ok(platform.GET("/v1/variants"))).items) played.push(await play(variant.id));
console.log(JSON.stringify(played));
