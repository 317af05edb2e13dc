// Where the games come from. This shelf holds those in the page; the server has another, with the same methods.

const GAMES_A_PAGE = 50;

// Each takes a game and the chosen engine, if there is one.
const RESULT_FILTERS = {
  any: () => true,
  won: (game, engine) => game.winner && game[game.winner] === engine,
  lost: (game, engine) => game.winner && game[game.winner] !== engine,
  white: (game) => game.winner === "white",
  black: (game) => game.winner === "black",
  draw: (game) => !game.winner,
  forfeit: (game) => game.fault,
  mistake: (game, engine) => game.erred?.some((side) => !engine || game[side] === engine),
  blunder: (game, engine) => game.blundered?.some((side) => !engine || game[side] === engine),
};

function passes(game, { engine, opponent, result }) {
  const seated = (white, black) => (!white || white === game.white) && (!black || black === game.black);
  return (seated(engine, opponent) || seated(opponent, engine)) && RESULT_FILTERS[result || "any"](game, engine);
}

// In the page, engines and steps go by their place in a list.
function unpacked({ white, black, steps, ...rest }) {
  return {
    ...rest,
    white: run.engines[white],
    black: run.engines[black],
    steps: steps.map((place) => run.steps[place]),
  };
}

class EmbeddedShelf {
  games = run.games.map(unpacked);

  async game(id) {
    return this.games.find((game) => game.id === id);
  }

  // The page that starts at `offset`, or else the one that holds the game `around`.
  async page(filter, { offset, around }) {
    const matching = this.games.filter((game) => passes(game, filter));
    const place = Math.max(0, matching.findIndex((game) => game.id === around));
    offset ??= place - (place % GAMES_A_PAGE);
    return { total: matching.length, offset, games: matching.slice(offset, offset + GAMES_A_PAGE) };
  }

  whyMissing(id) {
    return `Game ${id} is not in this page.${run.public ? "" : ` To see it: arena show RUN ${id}`}`;
  }
}
