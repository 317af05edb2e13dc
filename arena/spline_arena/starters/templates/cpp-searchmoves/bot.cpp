#include "bot.hpp"

// THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages to std::cerr.
std::string Player::choose_move(
    [[maybe_unused]] const Board &board, const std::vector<std::string> &legal, [[maybe_unused]] Limits limits) {
    return legal[random() % legal.size()];
}
