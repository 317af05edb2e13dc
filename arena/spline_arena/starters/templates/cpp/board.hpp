// The rules of Spline, for sizes 3 to 6.
#pragma once

#include <string>
#include <vector>

constexpr int MAX_SIZE = 6;

enum Ball : char { EMPTY, WHITE, BLACK };

// All three count from 0, so 1b3 is level 0, file 1, rank 2.
struct Move {
    int level, file, rank;

    std::string name() const { return {char('1' + level), char('a' + file), char('1' + rank)}; }
};

struct Board {
    int size = 4;
    Ball turn = WHITE;
    bool over = false;                             // The last move completed a line.
    Ball balls[MAX_SIZE][MAX_SIZE][MAX_SIZE] = {}; // [level][file][rank]

    bool is_playable(Move move) const;
    // A finished game has none.
    std::vector<Move> legal_moves() const;
    Board after(Move move) const;
    // Counts move sequences, so that `arena check` can compare these rules with the referee's.
    long long perft(int depth) const;
};
