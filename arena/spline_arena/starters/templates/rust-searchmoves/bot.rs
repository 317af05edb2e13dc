//! An engine for @GAME@. It asks the arena for the legal moves, so it plays before it knows any rules.

use std::io;

// ---- The rules ----

struct Board {
    size: usize,
    white_to_move: bool,
}

impl Board {
    fn new(size: usize) -> Board {
        Board { size, white_to_move: true }
    }

    /// THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Keep track of the balls.
    fn play(&mut self, _move: &str) {
        self.white_to_move = !self.white_to_move;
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

#[allow(dead_code)] // Until there is a search to read them.
struct Limits {
    milliseconds: Option<u64>,
    nodes: Option<u64>,
    depth: Option<u64>,
}

/// THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages with `eprintln!`.
fn choose_move(_board: &Board, legal: &[&str], _limits: Limits, random: &mut Random) -> String {
    legal[random.below(legal.len())].to_string()
}

// ---- The protocol ----

fn words_after<'a>(words: &'a [&'a str], key: &str) -> &'a [&'a str] {
    words.iter().position(|word| *word == key).map_or(&[], |at| &words[at + 1..])
}

/// On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time.
fn read_limits(words: &[&str], white: bool) -> Limits {
    let [clock, increment] = if white { ["p1time", "p1inc"] } else { ["p2time", "p2inc"] };
    let [clock, increment, movetime, nodes, depth] = [clock, increment, "movetime", "nodes", "depth"]
        .map(|key| words_after(words, key).first().and_then(|number| number.parse::<u64>().ok()));
    let share = clock.map(|clock| (clock / 20 + increment.unwrap_or(0) / 2).min(clock / 2));
    let untimed = if nodes.or(depth).is_some() { None } else { Some(100) };
    Limits { milliseconds: [movetime, share].into_iter().flatten().min().or(untimed), nodes, depth }
}

fn main() {
    let mut board = Board::new(4);
    let mut random = Random(1);
    for line in io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["ugi"] => {
                println!("id name Rust starter\nid author you");
                println!("option name Game type combo default @GAME@ var @GAME@");
                println!("option name Size type spin default 4 min 3 max 6");
                println!("option name Seed type spin default 0 min 0 max 2147483647");
                println!("option name SearchMoves type check default true");
                println!("ugiok");
            }
            ["setoption", "name", "Size", "value", size] => board = Board::new(size.parse().unwrap_or(board.size)),
            ["setoption", "name", "Seed", "value", seed] => random = Random(seed.parse().unwrap_or(0)),
            ["isready"] => println!("readyok"),
            ["position", ..] => {
                board = Board::new(board.size);
                words_after(&words, "moves").iter().for_each(|name| board.play(name));
            }
            ["go", ..] => match words_after(&words, "searchmoves") {
                [] => println!("bestmove none"),
                legal => {
                    let chosen = choose_move(&board, legal, read_limits(&words, board.white_to_move), &mut random);
                    println!("bestmove {chosen}");
                }
            },
            ["quit"] => break,
            _ => {}
        }
    }
}
