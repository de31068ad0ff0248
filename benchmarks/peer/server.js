// Plain Suicide on boardgame.io. With a folder as its argument it uses the flat-file store, otherwise memory.
const { INVALID_MOVE } = require("boardgame.io/core");
const { FlatFile, Origins, Server } = require("boardgame.io/server");

const ACE = "AS";
const ANTE = 100;
const PACK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

function draw({ G, playerID, random }, count) {
  if (!Number.isInteger(count) || count < 1 || count > G.deck.length) return INVALID_MOVE;
  const cards = G.deck.splice(0, count);
  const ace = cards.indexOf(ACE);
  G.lastDraw = { player: playerID, cards: ace < 0 ? cards : cards.slice(0, ace + 1) };
  if (ace >= 0) {
    G.stillIn = G.stillIn.filter((player) => player !== playerID);
    G.deck = random.Shuffle(PACK);
  }
}

const suicide = {
  name: "suicide",
  // A drawn card cannot be taken back, so the framework need not keep the states to go back to.
  disableUndo: true,
  setup: ({ ctx, random }) => ({
    deck: random.Shuffle(PACK),
    stillIn: [...ctx.playOrder],
    pot: ANTE * ctx.numPlayers,
    lastDraw: null,
  }),
  playerView: ({ G: { deck, ...shown } }) => ({ ...shown, cardsLeft: deck.length }),
  moves: { draw: { move: draw, client: false } },
  turn: {
    maxMoves: 1,
    order: {
      first: () => 0,
      next: ({ G, ctx }) => Number(G.stillIn.find((player) => Number(player) > ctx.playOrderPos) ?? G.stillIn[0]),
    },
  },
  endIf: ({ G }) => (G.stillIn.length === 1 ? { winner: G.stillIn[0] } : undefined),
};

const dir = process.argv[2];
const server = Server({ games: [suicide], origins: [Origins.LOCALHOST], db: dir && new FlatFile({ dir }) });
server.run({ port: { host: "127.0.0.1", port: 0 } }).then(({ appServer }) => {
  // A table's connection to the lobby has to last from one game to the next.
  appServer.keepAliveTimeout = 0;
  console.log(`Listening on port ${appServer.address().port}`);
});
