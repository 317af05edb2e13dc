/* An engine for @GAME@. It asks the arena for the legal moves, so it plays before it knows any rules. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The rules ---- */

typedef struct {
    int size;
    bool white_to_move;
} Board;

static Board empty_board(int size) { return (Board){.size = size, .white_to_move = true}; }

/* THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Keep track of the balls. */
static void play(Board *board, const char *move) {
    (void)move;
    board->white_to_move = !board->white_to_move;
}

/* ---- The player ---- */

typedef struct { long long milliseconds, nodes, depth; } Limits;

/* THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages to stderr. */
static const char *choose_move(const Board *board, char **legal, int count, Limits limits) {
    (void)board;
    (void)limits;
    return legal[rand() % count];
}

/* ---- The protocol ---- */

enum { LONGEST_LINE = 1 << 20 };
static char line[LONGEST_LINE], *words[LONGEST_LINE / 2];
static int word_count;

static void split_line(void) {
    word_count = 0;
    for (char *word = strtok(line, " \t\r\n"); word; word = strtok(NULL, " \t\r\n")) words[word_count++] = word;
}

/* The index of the word that follows `key`, or word_count if there is none. */
static int after(const char *key) {
    for (int i = 0; i < word_count; i++)
        if (!strcmp(words[i], key)) return i + 1;
    return word_count;
}

static long long number_after(const char *key, long long otherwise) {
    return after(key) < word_count ? atoll(words[after(key)]) : otherwise;
}

static long long least(long long a, long long b) { return a < b ? a : b; }

/* On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time. */
static Limits read_limits(bool white) {
    long long nodes = number_after("nodes", LLONG_MAX), depth = number_after("depth", LLONG_MAX);
    long long clock = number_after(white ? "p1time" : "p2time", -1);
    long long increment = number_after(white ? "p1inc" : "p2inc", 0);
    bool limited = nodes < LLONG_MAX || depth < LLONG_MAX || clock >= 0;
    long long allowed = number_after("movetime", limited ? INT_MAX : 100);
    if (clock >= 0) allowed = least(allowed, least(clock / 20 + increment / 2, clock / 2));
    return (Limits){allowed, nodes, depth};
}

int main(void) {
    Board board = empty_board(4);
    while (fgets(line, sizeof line, stdin)) {
        split_line();
        const char *command = word_count ? words[0] : "";
        if (!strcmp(command, "ugi")) {
            puts("id name C starter\nid author you");
            puts("option name Game type combo default @GAME@ var @GAME@");
            puts("option name Size type spin default 4 min 3 max 6");
            puts("option name Seed type spin default 0 min 0 max 2147483647");
            puts("option name SearchMoves type check default true");
            puts("ugiok");
        } else if (!strcmp(command, "setoption") && word_count > 2) {
            if (!strcmp(words[2], "Size")) board = empty_board((int)number_after("value", board.size));
            if (!strcmp(words[2], "Seed")) srand((unsigned)number_after("value", 0));
        } else if (!strcmp(command, "isready")) {
            puts("readyok");
        } else if (!strcmp(command, "position")) {
            board = empty_board(board.size);
            for (int i = after("moves"); i < word_count; i++) play(&board, words[i]);
        } else if (!strcmp(command, "go")) {
            int first = after("searchmoves"), count = word_count - first;
            Limits limits = read_limits(board.white_to_move);
            printf("bestmove %s\n", count ? choose_move(&board, words + first, count, limits) : "none");
        } else if (!strcmp(command, "quit")) {
            break;
        }
        fflush(stdout); /* Without this, the arena never sees the answer. */
    }
    return 0;
}
