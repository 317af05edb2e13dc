/* A Spline engine for sizes 3 to 6. Improve choose_move; the rules and the protocol are done. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 6, MAX_MOVES = MAX_SIZE * MAX_SIZE };
enum { EMPTY, WHITE, BLACK };

/* All three count from 0, so 1b3 is level 0, file 1, rank 2. */
typedef struct { int level, file, rank; } Move;

typedef struct {
    int size, turn;
    bool over; /* The last move completed a line. */
    char balls[MAX_SIZE][MAX_SIZE][MAX_SIZE]; /* [level][file][rank] */
} Board;

/* ---- The rules ---- */

static Board empty_board(int size) { return (Board){.size = size, .turn = WHITE}; }

static bool is_playable(const Board *board, int level, int file, int rank) {
    if (board->balls[level][file][rank]) return false;
    if (level == 0) return true;
    const char(*below)[MAX_SIZE] = board->balls[level - 1];
    return below[file][rank] && below[file + 1][rank] && below[file][rank + 1] && below[file + 1][rank + 1];
}

/* Fills `moves` and returns how many there are: none in a finished game. */
static int legal_moves(const Board *board, Move moves[MAX_MOVES]) {
    int count = 0;
    if (board->over) return 0;
    for (int level = 0; level < board->size; level++)
        for (int rank = 0; rank < board->size - level; rank++)
            for (int file = 0; file < board->size - level; file++)
                if (is_playable(board, level, file, rank)) moves[count++] = (Move){level, file, rank};
    return count;
}

static Board play(Board board, Move move) {
    char(*level)[MAX_SIZE] = board.balls[move.level];
    int side = board.size - move.level, me = board.turn;
    level[move.file][move.rank] = (char)me;
    bool row = true, column = true, rising = true, falling = true;
    for (int i = 0; i < side; i++) {
        row &= level[i][move.rank] == me;
        column &= level[move.file][i] == me;
        rising &= level[i][i] == me;
        falling &= level[i][side - 1 - i] == me;
    }
    board.over = side > 1 && (row || column || rising || falling);
    board.turn = me == WHITE ? BLACK : WHITE;
    return board;
}

/* Counts move sequences, so that `arena check` can compare these rules with the referee's. */
static long long perft(const Board *board, int depth) {
    if (depth <= 0) return 1;
    Move moves[MAX_MOVES];
    long long total = 0;
    for (int i = legal_moves(board, moves) - 1; i >= 0; i--) {
        Board after = play(*board, moves[i]);
        total += perft(&after, depth - 1);
    }
    return total;
}

/* ---- The player ---- */

static bool can_win_at_once(const Board *board) {
    Move moves[MAX_MOVES];
    for (int i = legal_moves(board, moves) - 1; i >= 0; i--)
        if (play(*board, moves[i]).over) return true;
    return false;
}

/* IMPROVE THIS. It wins if it can, and otherwise plays a random move that leaves the opponent no win.
 * It may think for `milliseconds`. Print your own messages to stderr. */
static Move choose_move(const Board *board, long milliseconds) {
    (void)milliseconds;
    Move moves[MAX_MOVES], safe[MAX_MOVES];
    int count = legal_moves(board, moves), safe_count = 0;
    for (int i = 0; i < count; i++) {
        Board after = play(*board, moves[i]);
        if (after.over) return moves[i];
        if (!can_win_at_once(&after)) safe[safe_count++] = moves[i];
    }
    return safe_count ? safe[rand() % safe_count] : moves[rand() % count];
}

/* ---- The protocol ---- */

static long number_after(const char *line, const char *key, long otherwise) {
    const char *found = strstr(line, key);
    return found ? atol(found + strlen(key)) : otherwise;
}

static Board read_position(char *line, int size) {
    Board board = empty_board(size);
    for (char *word = strtok(line, " \r\n"); word; word = strtok(NULL, " \r\n")) {
        Move moves[MAX_MOVES];
        for (int i = legal_moves(&board, moves) - 1; i >= 0; i--) {
            char name[] = {(char)('1' + moves[i].level), (char)('a' + moves[i].file), (char)('1' + moves[i].rank), 0};
            if (!strcmp(word, name)) board = play(board, moves[i]);
        }
    }
    return board;
}

static void go(const Board *board, const char *line) {
    if (strstr(line, " perft ")) {
        printf("nodes %lld\n", perft(board, (int)number_after(line, " perft ", 1)));
    } else if (board->over) {
        puts("bestmove none");
    } else {
        long clock = number_after(line, board->turn == WHITE ? " p1time " : " p2time ", 2000);
        Move move = choose_move(board, number_after(line, " movetime ", clock / 20));
        printf("bestmove %d%c%d\n", move.level + 1, 'a' + move.file, move.rank + 1);
    }
}

int main(void) {
    Board board = empty_board(4);
    char line[4096], command[32];
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "%31s", command) != 1) continue;
        if (!strcmp(command, "ugi")) {
            puts("id name C starter\nid author you");
            puts("option name Size type spin default 4 min 3 max 6");
            puts("option name Seed type spin default 0 min 0 max 2147483647");
            puts("ugiok");
        } else if (!strcmp(command, "setoption")) {
            long size = number_after(line, " Size value ", 0), seed = number_after(line, " Seed value ", -1);
            if (size >= 3 && size <= MAX_SIZE) board = empty_board((int)size);
            if (seed >= 0) srand((unsigned)seed);
        } else if (!strcmp(command, "isready")) {
            puts("readyok");
        } else if (!strcmp(command, "position")) {
            board = read_position(line, board.size);
        } else if (!strcmp(command, "go")) {
            go(&board, line);
        } else if (!strcmp(command, "quit")) {
            break;
        }
        fflush(stdout); /* Without this, the arena never sees the answer. */
    }
    return 0;
}
