// The rules of @GAME@. So far they know only whose turn it is.
#pragma once

#include <string>

struct Board {
    int size = 4;
    bool white_to_move = true;

    void play(const std::string &move);
};
