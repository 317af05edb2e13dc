//! A Spline engine for sizes 3 to 6. Improve `evaluate` and `choose_move`; the rules and the protocol are done.

use std::fmt;
use std::io;
use std::time::Instant;

// ---- The rules ----

const MAX_SIZE: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    White,
    Black,
}

/// All three count from 0, so 1b3 is level 0, file 1, rank 2.
#[derive(Clone, Copy)]
struct Move {
    level: usize,
    file: usize,
    rank: usize,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.level + 1, (b'a' + self.file as u8) as char, self.rank + 1)
    }
}

#[derive(Clone, Copy)]
struct Board {
    size: usize,
    turn: Side,
    /// The last move completed a line.
    over: bool,
    /// Indexed by level, file and rank.
    balls: [[[Option<Side>; MAX_SIZE]; MAX_SIZE]; MAX_SIZE],
}

impl Board {
    fn new(size: usize) -> Board {
        Board { size, turn: Side::White, over: false, balls: Default::default() }
    }

    fn is_playable(&self, Move { level, file, rank }: Move) -> bool {
        let below = |right: usize, up: usize| self.balls[level - 1][file + right][rank + up].is_some();
        self.balls[level][file][rank].is_none()
            && (level == 0 || below(0, 0) && below(1, 0) && below(0, 1) && below(1, 1))
    }

    /// A finished game has none.
    fn legal_moves(&self) -> Vec<Move> {
        let cells = (0..self.size).flat_map(|level| {
            let side = self.size - level;
            (0..side * side).map(move |i| Move { level, file: i % side, rank: i / side })
        });
        cells.filter(|&cell| !self.over && self.is_playable(cell)).collect()
    }

    fn play(mut self, Move { level, file, rank }: Move) -> Board {
        self.balls[level][file][rank] = Some(self.turn);
        let side = self.size - level;
        let mine = |file: usize, rank: usize| self.balls[level][file][rank] == Some(self.turn);
        self.over = side > 1
            && ((0..side).all(|i| mine(i, rank))
                || (0..side).all(|i| mine(file, i))
                || (0..side).all(|i| mine(i, i))
                || (0..side).all(|i| mine(i, side - 1 - i)));
        self.turn = if self.turn == Side::White { Side::Black } else { Side::White };
        self
    }

    /// Counts move sequences, so that `arena check` can compare these rules with the referee's.
    fn perft(&self, depth: u64) -> u64 {
        match depth {
            0 => 1,
            _ => self.legal_moves().into_iter().map(|m| self.play(m).perft(depth - 1)).sum(),
        }
    }
}

// ---- The player ----

/// Seeded by the arena, which makes a run repeatable.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }
}

const WIN: i32 = 1_000_000;
const MAX_DEPTH: i32 = 99;

/// The settings and limits of one search, and how far it has come.
struct Search {
    centre_bonus: i32,
    started: Instant,
    max_milliseconds: u64,
    max_nodes: u64,
    max_depth: i32,
    nodes: u64,
}

/// IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or away from the edge.
fn evaluate(board: &Board, centre_bonus: i32) -> i32 {
    let mut total = 0;
    for level in 0..board.size {
        let last = board.size - level - 1;
        for file in 0..=last {
            for rank in 0..=last {
                let inside = file > 0 && file < last && rank > 0 && rank < last;
                let worth = 10 * level as i32 + if inside { centre_bonus } else { 0 };
                if let Some(ball) = board.balls[level][file][rank] {
                    total += if ball == board.turn { worth } else { -worth };
                }
            }
        }
    }
    total
}

/// Alpha-beta search, or None once a limit is reached. A win counts for less the later it comes.
fn negamax(board: &Board, depth: i32, ply: i32, mut alpha: i32, beta: i32, search: &mut Search) -> Option<i32> {
    if search.nodes >= search.max_nodes || search.started.elapsed().as_millis() >= search.max_milliseconds.into() {
        return None;
    }
    search.nodes += 1;
    if board.over {
        return Some(ply - WIN);
    }
    if depth == 0 {
        return Some(evaluate(board, search.centre_bonus));
    }
    for m in board.legal_moves() {
        alpha = alpha.max(-negamax(&board.play(m), depth - 1, ply + 1, -beta, -alpha, search)?);
        if alpha >= beta {
            break;
        }
    }
    Some(alpha)
}

/// Searches one ply deeper at a time, until a limit is reached. Print your own messages with `eprintln!`.
fn choose_move(board: &Board, search: &mut Search, random: &mut Random) -> Move {
    let mut moves = board.legal_moves();
    let first = random.below(moves.len());
    moves.rotate_left(first); // The first of equal moves is played.
    let mut chosen = moves[0];
    for depth in 1..=search.max_depth {
        let (mut best, mut score) = (chosen, -WIN);
        for &m in &moves {
            match negamax(&board.play(m), depth - 1, 1, -WIN, -score, search) {
                None => return chosen,
                Some(reply) if -reply > score => (best, score) = (m, -reply),
                Some(_) => {}
            }
        }
        chosen = best;
        let decided = score.abs() >= WIN - MAX_DEPTH;
        let mate = score.signum() * ((WIN - score.abs() + 1) / 2);
        let verdict = if decided { format!("mate {mate}") } else { format!("cp {score}") };
        println!("info depth {depth} nodes {} score {verdict} pv {chosen}", search.nodes);
        if decided {
            break;
        }
    }
    chosen
}

// ---- The protocol ----

fn number_after(words: &[&str], key: &str) -> Option<u64> {
    words.windows(2).find(|pair| pair[0] == key)?[1].parse().ok()
}

fn read_fen(cells: &str, turn: &str, size: usize) -> Board {
    let mut board = Board::new(size);
    for (level, balls) in cells.split('/').enumerate() {
        for (i, ball) in balls.chars().enumerate().filter(|&(_, ball)| ball != '.') {
            let owner = if ball == 'w' { Side::White } else { Side::Black };
            board.balls[level][i % (size - level)][i / (size - level)] = Some(owner);
        }
    }
    board.turn = if turn == "w" { Side::White } else { Side::Black };
    board
}

fn read_position(words: &[&str], size: usize) -> Board {
    let start = match words {
        [_, "fen", cells, turn, ..] => read_fen(cells, turn, size),
        _ => Board::new(size),
    };
    words.iter().fold(start, |board, word| {
        let named = board.legal_moves().into_iter().find(|m| m.to_string() == *word);
        named.map_or(board, |m| board.play(m))
    })
}

/// On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time.
fn read_limits(words: &[&str], turn: Side, centre_bonus: i32) -> Search {
    let [clock, increment] = if turn == Side::White { ["p1time", "p1inc"] } else { ["p2time", "p2inc"] };
    let [clock, increment, movetime, nodes, depth] =
        [clock, increment, "movetime", "nodes", "depth"].map(|key| number_after(words, key));
    let share = clock.map(|clock| (clock / 20 + increment.unwrap_or(0) / 2).min(clock / 2));
    let untimed = if nodes.or(depth).is_some() { u64::MAX } else { 100 };
    Search {
        centre_bonus,
        started: Instant::now(),
        max_milliseconds: [movetime, share].into_iter().flatten().min().unwrap_or(untimed),
        max_nodes: nodes.unwrap_or(u64::MAX),
        max_depth: depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH as u64) as i32),
        nodes: 0,
    }
}

fn print_perft(board: &Board, depth: u64) {
    let mut total = u64::from(depth == 0);
    for m in board.legal_moves().into_iter().filter(|_| depth > 0) {
        let count = board.play(m).perft(depth - 1);
        println!("info string {m}: {count}");
        total += count;
    }
    println!("nodes {total}");
}

fn main() {
    let mut board = Board::new(4);
    let mut random = Random(1);
    let mut centre_bonus = 20;
    for line in io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["ugi"] => {
                println!("id name Rust starter\nid author you");
                println!("option name Size type spin default 4 min 3 max 6");
                println!("option name Seed type spin default 0 min 0 max 2147483647");
                println!("option name CentreBonus type spin default 20 min -100 max 100");
                println!("ugiok");
            }
            ["setoption", "name", "Size", "value", size] => {
                board = Board::new(size.parse().unwrap_or(4).clamp(3, MAX_SIZE));
            }
            ["setoption", "name", "Seed", "value", seed] => random = Random(seed.parse().unwrap_or(0)),
            ["setoption", "name", "CentreBonus", "value", bonus] => centre_bonus = bonus.parse().unwrap_or(0),
            ["isready"] => println!("readyok"),
            ["position", ..] => board = read_position(&words, board.size),
            ["go", "perft", depth] => print_perft(&board, depth.parse().unwrap_or(1)),
            ["go", ..] if board.over => println!("bestmove none"),
            ["go", ..] => {
                let mut search = read_limits(&words, board.turn, centre_bonus);
                let chosen = choose_move(&board, &mut search, &mut random);
                println!("bestmove {chosen}");
            }
            ["quit"] => break,
            _ => {}
        }
    }
}
