// An engine for @GAME@. It asks the arena for the legal moves, so it plays before it knows any rules.

// ---- The rules ----

class Board {
  whiteToMove = true;
  moves = [];

  constructor(size) {
    this.size = size;
  }

  // THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Keep track of the balls.
  play(move) {
    this.moves.push(move);
    this.whiteToMove = !this.whiteToMove;
  }
}

// ---- The player ----

// Math.random cannot be seeded, and the arena's seed makes a run repeatable.
let seed = 1;
function randomBelow(count) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * count);
}

// THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages with console.error.
function chooseMove(turn) {
  // `turn` also has the `board`, and the `limits`: milliseconds, nodes and depth.
  return turn.legal[randomBelow(turn.legal.length)];
}

// ---- The protocol ----

function wordsAfter(words, key) {
  return words.includes(key) ? words.slice(words.indexOf(key) + 1) : [];
}

function numberAfter(words, key, otherwise) {
  return Number(wordsAfter(words, key)[0] ?? otherwise);
}

// On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time.
function readLimits(words, white) {
  const clock = numberAfter(words, white ? "p1time" : "p2time", Infinity);
  const increment = numberAfter(words, white ? "p1inc" : "p2inc", 0);
  const limited = clock < Infinity || words.includes("nodes") || words.includes("depth");
  const movetime = numberAfter(words, "movetime", limited ? Infinity : 100);
  return {
    milliseconds: Math.min(movetime, clock / 20 + increment / 2, clock / 2),
    nodes: numberAfter(words, "nodes", Infinity),
    depth: numberAfter(words, "depth", Infinity),
  };
}

async function main() {
  const { createInterface } = await import("node:readline");
  let board = new Board(4);
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/\s+/);
    if (command === "ugi") {
      console.log("id name JavaScript starter\nid author you");
      console.log("option name Game type combo default @GAME@ var @GAME@");
      console.log("option name Size type spin default 4 min 3 max 6");
      console.log("option name Seed type spin default 0 min 0 max 2147483647");
      console.log("option name SearchMoves type check default true");
      console.log("ugiok");
    } else if (command === "setoption") {
      if (words[1] === "Size") board = new Board(numberAfter(words, "value", board.size));
      if (words[1] === "Seed") seed = numberAfter(words, "value", 0);
    } else if (command === "isready") {
      console.log("readyok");
    } else if (command === "position") {
      board = new Board(board.size);
      for (const move of wordsAfter(words, "moves")) board.play(move);
    } else if (command === "go") {
      const legal = wordsAfter(words, "searchmoves");
      const limits = readLimits(words, board.whiteToMove);
      console.log(`bestmove ${legal.length ? chooseMove({ board, legal, limits }) : "none"}`);
    } else if (command === "quit") {
      break;
    }
  }
  process.stdin.destroy();
}

main();
