#include "board.hpp"

bool Board::is_playable(Move move) const {
    auto [level, file, rank] = move;
    if (balls[level][file][rank]) return false;
    if (level == 0) return true;
    const auto &below = balls[level - 1];
    return below[file][rank] && below[file + 1][rank] && below[file][rank + 1] && below[file + 1][rank + 1];
}

std::vector<Move> Board::legal_moves() const {
    std::vector<Move> moves;
    if (over) return moves;
    moves.reserve(size * size);
    for (int level = 0; level < size; level++)
        for (int rank = 0; rank < size - level; rank++)
            for (int file = 0; file < size - level; file++)
                if (is_playable({level, file, rank})) moves.push_back({level, file, rank});
    return moves;
}

Board Board::after(Move move) const {
    Board next = *this;
    auto &level = next.balls[move.level];
    level[move.file][move.rank] = turn;
    int side = size - move.level;
    bool row = true, column = true, rising = true, falling = true;
    for (int i = 0; i < side; i++) {
        row &= level[i][move.rank] == turn;
        column &= level[move.file][i] == turn;
        rising &= level[i][i] == turn;
        falling &= level[i][side - 1 - i] == turn;
    }
    next.over = side > 1 && (row || column || rising || falling);
    next.turn = turn == WHITE ? BLACK : WHITE;
    return next;
}

long long Board::perft(int depth) const {
    if (depth <= 0) return 1;
    long long total = 0;
    for (Move move : legal_moves()) total += after(move).perft(depth - 1);
    return total;
}
