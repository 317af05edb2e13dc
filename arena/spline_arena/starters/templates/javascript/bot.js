// A Spline engine for sizes 3 to 6. Improve chooseMove; the rules and the protocol are done.

// ---- The rules ----

// A move is the name of a cell. The three numbers count from 0, so 1b3 is level 0, file 1, rank 2.
const FILES = "abcdef";
const cellName = (level, file, rank) => `${level + 1}${FILES[file]}${rank + 1}`;
const coordinates = (cell) => [cell[0] - 1, FILES.indexOf(cell[1]), cell[2] - 1];

class Board {
  turn = "white";
  over = false; // The last move completed a line.
  balls = new Map(); // From a cell's name to "white" or "black".

  constructor(size) {
    this.size = size;
  }

  ballAt(level, file, rank) {
    return this.balls.get(cellName(level, file, rank));
  }

  isPlayable(level, file, rank) {
    if (this.ballAt(level, file, rank)) return false;
    const below = (right, up) => this.ballAt(level - 1, file + right, rank + up) !== undefined;
    return level === 0 || (below(0, 0) && below(1, 0) && below(0, 1) && below(1, 1));
  }

  // A finished game has none.
  legalMoves() {
    const moves = [];
    if (this.over) return moves;
    for (let level = 0; level < this.size; level++)
      for (let rank = 0; rank < this.size - level; rank++)
        for (let file = 0; file < this.size - level; file++)
          if (this.isPlayable(level, file, rank)) moves.push(cellName(level, file, rank));
    return moves;
  }

  // Whether the side to move would complete a line with this move.
  wins(move) {
    const [level, file, rank] = coordinates(move);
    const side = this.size - level;
    const mine = (f, r) => (f === file && r === rank) || this.ballAt(level, f, r) === this.turn;
    const steps = [...Array(side).keys()];
    const lines = [(i) => mine(i, rank), (i) => mine(file, i), (i) => mine(i, i), (i) => mine(i, side - 1 - i)];
    return side > 1 && lines.some((line) => steps.every(line));
  }

  play(move) {
    const after = new Board(this.size);
    after.balls = new Map(this.balls).set(move, this.turn);
    after.over = this.wins(move);
    after.turn = this.turn === "white" ? "black" : "white";
    return after;
  }

  // Counts move sequences, so that `arena check` can compare these rules with the referee's.
  perft(depth) {
    return depth > 0 ? this.legalMoves().reduce((total, move) => total + this.play(move).perft(depth - 1), 0) : 1;
  }
}

// ---- The player ----

// Math.random cannot be seeded, and the arena's seed makes a run repeatable.
let seed = 1;
function pick(items) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return items[Math.floor((seed / 2 ** 32) * items.length)];
}

const winningMove = (board) => board.legalMoves().find((move) => board.wins(move));

// IMPROVE THIS. It wins if it can, and otherwise plays a random move that leaves the opponent no win.
// It may think for `milliseconds`. Print your own messages with console.error.
function chooseMove(board, milliseconds) {
  const moves = board.legalMoves();
  const safe = moves.filter((move) => !winningMove(board.play(move)));
  return winningMove(board) ?? pick(safe.length ? safe : moves);
}

// ---- The protocol ----

function numberAfter(words, key, otherwise) {
  return words.includes(key) ? Number(words[words.indexOf(key) + 1]) : otherwise;
}

function go(board, words) {
  if (words[0] === "perft") return `nodes ${board.perft(numberAfter(words, "perft"))}`;
  if (board.over) return "bestmove none";
  const clock = numberAfter(words, board.turn === "white" ? "p1time" : "p2time", 2000);
  return `bestmove ${chooseMove(board, numberAfter(words, "movetime", clock / 20))}`;
}

async function main() {
  const { createInterface } = await import("node:readline");
  let board = new Board(4);
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/\s+/);
    if (command === "ugi") {
      console.log("id name JavaScript starter\nid author you");
      console.log("option name Size type spin default 4 min 3 max 6");
      console.log("option name Seed type spin default 0 min 0 max 2147483647");
      console.log("ugiok");
    } else if (command === "setoption") {
      const value = numberAfter(words, "value", 0);
      if (words[1] === "Size" && value >= 3 && value <= 6) board = new Board(value);
      if (words[1] === "Seed") seed = value;
    } else if (command === "isready") {
      console.log("readyok");
    } else if (command === "position") {
      board = new Board(board.size);
      for (const move of words.filter((word) => /^\d[a-f]\d$/.test(word))) board = board.play(move);
    } else if (command === "go") {
      console.log(go(board, words));
    } else if (command === "quit") {
      break;
    }
  }
  process.stdin.destroy();
}

main();
