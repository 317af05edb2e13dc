// The protocol. It is done; improve evaluate and choose_move in bot.cpp.
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <sstream>

#include "bot.hpp"

using Words = std::vector<std::string>;

static Words words_after(const Words &words, const std::string &key) {
    auto found = std::find(words.begin(), words.end(), key);
    return found == words.end() ? Words() : Words(found + 1, words.end());
}

static long long number_after(const Words &words, const std::string &key, long long otherwise) {
    Words rest = words_after(words, key);
    return rest.empty() ? otherwise : std::atoll(rest[0].c_str());
}

// On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time.
static Limits read_limits(const Words &words, bool white) {
    long long nodes = number_after(words, "nodes", LLONG_MAX), depth = number_after(words, "depth", LLONG_MAX);
    long long clock = number_after(words, white ? "p1time" : "p2time", -1);
    long long increment = number_after(words, white ? "p1inc" : "p2inc", 0);
    bool limited = nodes < LLONG_MAX || depth < LLONG_MAX || clock >= 0;
    long long allowed = number_after(words, "movetime", limited ? INT_MAX : 100);
    if (clock >= 0) allowed = std::min({allowed, clock / 20 + increment / 2, clock / 2});
    return {Clock::now() + std::chrono::milliseconds(allowed), nodes, depth};
}

static Board read_position(const Words &words, int size) {
    Board board{size};
    if (Words fen = words_after(words, "fen"); fen.size() >= 2) {
        std::istringstream levels(fen[0]);
        std::string cells;
        for (int level = 0; level < size && std::getline(levels, cells, '/'); level++)
            for (int i = 0, side = size - level; i < side * side && i < int(cells.size()); i++)
                board.balls[level][i % side][i / side] = cells[i] == 'w' ? WHITE : cells[i] == 'b' ? BLACK : EMPTY;
        board.turn = fen[1] == "b" ? BLACK : WHITE;
    }
    for (const std::string &name : words_after(words, "moves"))
        for (Move move : board.legal_moves())
            if (move.name() == name) board = board.after(move);
    return board;
}

static void print_perft(const Board &board, int depth) {
    long long total = depth <= 0;
    for (Move move : depth > 0 ? board.legal_moves() : std::vector<Move>()) {
        long long count = board.after(move).perft(depth - 1);
        std::cout << "info string " << move.name() << ": " << count << "\n";
        total += count;
    }
    std::cout << "nodes " << total << "\n";
}

int main() {
    Board board;
    Player player;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream stream(line);
        Words words(std::istream_iterator<std::string>(stream), {});
        std::string command = words.empty() ? "" : words[0];
        if (command == "ugi") {
            std::cout << "id name C++ starter\nid author you\n"
                         "option name Size type spin default 4 min 3 max 6\n"
                         "option name Seed type spin default 0 min 0 max 2147483647\n"
                         "option name CentreBonus type spin default 20 min -100 max 100\n"
                         "ugiok\n";
        } else if (command == "setoption" && words.size() > 2) {
            int value = int(number_after(words, "value", 0));
            if (words[2] == "Size") board = Board{std::clamp(value, 3, MAX_SIZE)};
            if (words[2] == "Seed") player.random.seed(value);
            if (words[2] == "CentreBonus") player.centre_bonus = value;
        } else if (command == "isready") {
            std::cout << "readyok\n";
        } else if (command == "position") {
            board = read_position(words, board.size);
        } else if (command == "go" && !words_after(words, "perft").empty()) {
            print_perft(board, int(number_after(words, "perft", 1)));
        } else if (command == "go") {
            Limits limits = read_limits(words, board.turn == WHITE);
            std::string move = board.over ? "none" : player.choose_move(board, limits).name();
            std::cout << "bestmove " << move << "\n";
        } else if (command == "quit") {
            break;
        }
        std::cout.flush(); // Without this, the arena never sees the answer.
    }
}
