#include "board.hpp"

// THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Keep track of the balls.
void Board::play([[maybe_unused]] const std::string &move) {
    white_to_move = !white_to_move;
}
