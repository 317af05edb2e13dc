// A Spline engine for sizes 3 to 6. Improve evaluate and chooseMove; the rules and the protocol are done.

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
function randomBelow(count) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * count);
}

const WIN = 1000000;
const MAX_DEPTH = 99;
let centreBonus = 20; // The option CentreBonus.

// IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or away from the edge.
function evaluate(board) {
  let total = 0;
  for (const [cell, ball] of board.balls) {
    const [level, file, rank] = coordinates(cell);
    const last = board.size - level - 1;
    const inside = file > 0 && file < last && rank > 0 && rank < last;
    total += (ball === board.turn ? 1 : -1) * (10 * level + (inside ? centreBonus : 0));
  }
  return total;
}

// Alpha-beta search. A win counts for less the later it comes.
function negamax(board, depth, ply, alpha, beta, search) {
  search.stopped ||= search.nodes >= search.maxNodes || performance.now() >= search.deadline;
  if (search.stopped) return 0;
  search.nodes++;
  if (board.over) return ply - WIN;
  if (depth === 0) return evaluate(board);
  for (const move of board.legalMoves()) {
    alpha = Math.max(alpha, -negamax(board.play(move), depth - 1, ply + 1, -beta, -alpha, search));
    if (alpha >= beta) break;
  }
  return alpha;
}

// Searches one ply deeper at a time, until a limit is reached. Print your own messages with console.error.
function chooseMove(board, search) {
  const moves = board.legalMoves();
  moves.push(...moves.splice(0, randomBelow(moves.length))); // The first of equal moves is played.
  let chosen = moves[0];
  for (let depth = 1; depth <= search.maxDepth; depth++) {
    let [best, score] = [chosen, -WIN];
    for (const move of moves) {
      const value = -negamax(board.play(move), depth - 1, 1, -WIN, -score, search);
      if (value > score) [best, score] = [move, value];
    }
    if (search.stopped) break;
    chosen = best;
    const decided = Math.abs(score) >= WIN - MAX_DEPTH;
    const mate = Math.sign(score) * Math.ceil((WIN - Math.abs(score)) / 2);
    const verdict = decided ? `mate ${mate}` : `cp ${Math.round(score)}`;
    console.log(`info depth ${depth} nodes ${search.nodes} score ${verdict} pv ${chosen}`);
    if (decided) break;
  }
  return chosen;
}

// ---- The protocol ----

function numberAfter(words, key, otherwise) {
  return words.includes(key) ? Number(words[words.indexOf(key) + 1]) : otherwise;
}

function readPosition(words, size) {
  let board = new Board(size);
  if (words[0] === "fen") {
    words[1].split("/").forEach((cells, level) => {
      const side = size - level;
      [...cells].forEach((ball, i) => {
        const cell = cellName(level, i % side, Math.floor(i / side));
        if (ball !== ".") board.balls.set(cell, ball === "w" ? "white" : "black");
      });
    });
    board.turn = words[2] === "w" ? "white" : "black";
  }
  for (const move of words.filter((word) => /^\d[a-f]\d$/.test(word))) board = board.play(move);
  return board;
}

// On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time.
function readLimits(words, turn) {
  const player = turn === "white" ? "p1" : "p2";
  const clock = numberAfter(words, `${player}time`, Infinity);
  const increment = numberAfter(words, `${player}inc`, 0);
  const limited = clock < Infinity || words.includes("nodes") || words.includes("depth");
  const movetime = numberAfter(words, "movetime", limited ? Infinity : 100);
  return {
    deadline: performance.now() + Math.min(movetime, clock / 20 + increment / 2, clock / 2),
    maxNodes: numberAfter(words, "nodes", Infinity),
    maxDepth: Math.min(numberAfter(words, "depth", MAX_DEPTH), MAX_DEPTH),
    nodes: 0,
    stopped: false,
  };
}

function perftLines(board, depth) {
  const counts = depth > 0 ? board.legalMoves().map((move) => [move, board.play(move).perft(depth - 1)]) : [];
  const total = counts.reduce((sum, [, count]) => sum + count, depth > 0 ? 0 : 1);
  return [...counts.map(([move, count]) => `info string ${move}: ${count}`), `nodes ${total}`].join("\n");
}

function go(board, words) {
  if (words[0] === "perft") return perftLines(board, numberAfter(words, "perft"));
  if (board.over) return "bestmove none";
  return `bestmove ${chooseMove(board, readLimits(words, board.turn))}`;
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
      console.log("option name CentreBonus type spin default 20 min -100 max 100");
      console.log("ugiok");
    } else if (command === "setoption") {
      const value = numberAfter(words, "value", 0);
      if (words[1] === "Size" && value >= 3 && value <= 6) board = new Board(value);
      if (words[1] === "Seed") seed = value;
      if (words[1] === "CentreBonus") centreBonus = value;
    } else if (command === "isready") {
      console.log("readyok");
    } else if (command === "position") {
      board = readPosition(words, board.size);
    } else if (command === "go") {
      console.log(go(board, words));
    } else if (command === "quit") {
      break;
    }
  }
  process.stdin.destroy();
}

main();
