// The player.
#pragma once

#include <chrono>
#include <random>
#include <vector>

#include "board.hpp"

using Clock = std::chrono::steady_clock;

struct Limits {
    Clock::time_point deadline;
    long long nodes, depth;
};

struct Player {
    std::mt19937 random; // Seeded by the arena, which makes a run repeatable.

    std::string choose_move(const Board &board, const std::vector<std::string> &legal, Limits limits);
};
