// The protocol. It asks the arena for the legal moves, so the engine plays before it knows any rules.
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

int main() {
    Board board;
    Player player;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream stream(line);
        Words words(std::istream_iterator<std::string>(stream), {});
        std::string command = words.empty() ? "" : words[0];
        if (command == "ugi") {
            std::cout << "id name C++ starter\nid author you\n"
                         "option name Game type combo default @GAME@ var @GAME@\n"
                         "option name Size type spin default 4 min 3 max 6\n"
                         "option name Seed type spin default 0 min 0 max 2147483647\n"
                         "option name SearchMoves type check default true\n"
                         "ugiok\n";
        } else if (command == "setoption" && words.size() > 2) {
            int value = int(number_after(words, "value", 0));
            if (words[2] == "Size") board = Board{value};
            if (words[2] == "Seed") player.random.seed(value);
        } else if (command == "isready") {
            std::cout << "readyok\n";
        } else if (command == "position") {
            board = Board{board.size};
            for (const std::string &move : words_after(words, "moves")) board.play(move);
        } else if (command == "go") {
            Words legal = words_after(words, "searchmoves");
            Limits limits = read_limits(words, board.white_to_move);
            std::string move = legal.empty() ? "none" : player.choose_move(board, legal, limits);
            std::cout << "bestmove " << move << "\n";
        } else if (command == "quit") {
            break;
        }
        std::cout.flush(); // Without this, the arena never sees the answer.
    }
}
