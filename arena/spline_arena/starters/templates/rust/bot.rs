//! A Spline engine for sizes 3 to 6. Improve `choose_move`; the rules and the protocol are done.

use std::fmt;
use std::io;
use std::time::Duration;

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
    fn pick(&mut self, moves: &[Move]) -> Move {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        moves[(self.0 >> 33) as usize % moves.len()]
    }
}

fn winning_move(board: &Board) -> Option<Move> {
    board.legal_moves().into_iter().find(|&m| board.play(m).over)
}

/// IMPROVE THIS. It wins if it can, and otherwise plays a random move that leaves the opponent no win.
/// It may think for `_time`. Print your own messages with `eprintln!`.
fn choose_move(board: &Board, _time: Duration, random: &mut Random) -> Move {
    if let Some(win) = winning_move(board) {
        return win;
    }
    let moves = board.legal_moves();
    let safe: Vec<Move> = moves.iter().copied().filter(|&m| winning_move(&board.play(m)).is_none()).collect();
    random.pick(if safe.is_empty() { &moves } else { &safe })
}

// ---- The protocol ----

fn number_after(words: &[&str], key: &str) -> Option<u64> {
    words.windows(2).find(|pair| pair[0] == key)?[1].parse().ok()
}

fn read_position(words: &[&str], size: usize) -> Board {
    words.iter().fold(Board::new(size), |board, word| {
        let named = board.legal_moves().into_iter().find(|m| m.to_string() == *word);
        named.map_or(board, |m| board.play(m))
    })
}

fn main() {
    let mut board = Board::new(4);
    let mut random = Random(1);
    for line in io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["ugi"] => {
                println!("id name Rust starter\nid author you");
                println!("option name Size type spin default 4 min 3 max 6");
                println!("option name Seed type spin default 0 min 0 max 2147483647");
                println!("ugiok");
            }
            ["setoption", "name", "Size", "value", size] => {
                board = Board::new(size.parse().unwrap_or(4).clamp(3, MAX_SIZE));
            }
            ["setoption", "name", "Seed", "value", seed] => random = Random(seed.parse().unwrap_or(0)),
            ["isready"] => println!("readyok"),
            ["position", ..] => board = read_position(&words, board.size),
            ["go", "perft", depth] => println!("nodes {}", board.perft(depth.parse().unwrap_or(1))),
            ["go", ..] if board.over => println!("bestmove none"),
            ["go", ..] => {
                let clock = number_after(&words, if board.turn == Side::White { "p1time" } else { "p2time" });
                let milliseconds = number_after(&words, "movetime").unwrap_or(clock.unwrap_or(2000) / 20);
                println!("bestmove {}", choose_move(&board, Duration::from_millis(milliseconds), &mut random));
            }
            ["quit"] => break,
            _ => {}
        }
    }
}
