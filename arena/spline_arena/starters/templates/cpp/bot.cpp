#include "bot.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

constexpr int WIN = 1000000, MAX_DEPTH = 99;

// IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or away from the edge.
int Player::evaluate(const Board &board) const {
    int total = 0;
    for (int level = 0; level < board.size; level++) {
        int last = board.size - level - 1;
        for (int file = 0; file <= last; file++)
            for (int rank = 0; rank <= last; rank++) {
                Ball ball = board.balls[level][file][rank];
                bool inside = file > 0 && file < last && rank > 0 && rank < last;
                if (ball) total += (ball == board.turn ? 1 : -1) * (10 * level + (inside ? centre_bonus : 0));
            }
    }
    return total;
}

// Alpha-beta search. A win counts for less the later it comes.
int Player::negamax(const Board &board, int depth, int ply, int alpha, int beta) {
    stopped_ = stopped_ || nodes_ >= limits_.nodes || Clock::now() >= limits_.deadline;
    if (stopped_) return 0;
    nodes_++;
    if (board.over) return ply - WIN;
    if (depth == 0) return evaluate(board);
    for (Move move : board.legal_moves()) {
        alpha = std::max(alpha, -negamax(board.after(move), depth - 1, ply + 1, -beta, -alpha));
        if (alpha >= beta) break;
    }
    return alpha;
}

// Searches one ply deeper at a time, until a limit is reached. Print your own messages to std::cerr.
Move Player::choose_move(const Board &board, Limits limits) {
    limits_ = limits;
    nodes_ = 0;
    stopped_ = false;
    std::vector<Move> moves = board.legal_moves();
    std::shuffle(moves.begin(), moves.end(), random); // The first of equal moves is played.
    Move chosen = moves[0];
    for (int depth = 1; depth <= limits.depth && depth <= MAX_DEPTH; depth++) {
        Move best = chosen;
        int score = -WIN;
        for (Move move : moves) {
            int value = -negamax(board.after(move), depth - 1, 1, -WIN, -score);
            if (value > score) {
                best = move;
                score = value;
            }
        }
        if (stopped_) break;
        chosen = best;
        bool decided = std::abs(score) >= WIN - MAX_DEPTH;
        int mate = (WIN - std::abs(score) + 1) / 2 * (score > 0 ? 1 : -1);
        std::cout << "info depth " << depth << " nodes " << nodes_ << " score " << (decided ? "mate " : "cp ")
                  << (decided ? mate : score) << " pv " << chosen.name() << std::endl;
        if (decided) break;
    }
    return chosen;
}
