// The player.
#pragma once

#include <chrono>
#include <random>

#include "board.hpp"

using Clock = std::chrono::steady_clock;

struct Limits {
    Clock::time_point deadline;
    long long nodes, depth;
};

class Player {
public:
    int centre_bonus = 20; // The option CentreBonus.
    std::mt19937 random;   // Seeded by the arena, which makes a run repeatable.

    Move choose_move(const Board &board, Limits limits);

private:
    int evaluate(const Board &board) const;
    int negamax(const Board &board, int depth, int ply, int alpha, int beta);

    Limits limits_{};
    long long nodes_ = 0;
    bool stopped_ = false;
};
