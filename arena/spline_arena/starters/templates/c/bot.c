/* A Spline engine for sizes 3 to 6. Improve evaluate and choose_move; the rules and the protocol are done. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

enum { WIN = 1000000, MAX_DEPTH = 99 };

/* The limits of one search, and how far it has come. */
typedef struct { long long deadline, max_nodes, max_depth, nodes; bool stopped; } Search;

static int centre_bonus = 20; /* The option CentreBonus. */

static long long now_ms(void) {
#ifdef _WIN32
    return clock() * 1000LL / CLOCKS_PER_SEC; /* On Windows this is the time that has passed. */
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
#endif
}

static void print_move(const char *before, Move move) {
    printf("%s %d%c%d\n", before, move.level + 1, 'a' + move.file, move.rank + 1);
}

/* IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or away from the edge. */
static int evaluate(const Board *board) {
    int total = 0;
    for (int level = 0; level < board->size; level++) {
        int last = board->size - level - 1;
        for (int file = 0; file <= last; file++)
            for (int rank = 0; rank <= last; rank++) {
                int ball = board->balls[level][file][rank];
                bool inside = file > 0 && file < last && rank > 0 && rank < last;
                if (ball) total += (ball == board->turn ? 1 : -1) * (10 * level + (inside ? centre_bonus : 0));
            }
    }
    return total;
}

/* Alpha-beta search. A win counts for less the later it comes. */
static int negamax(const Board *board, int depth, int ply, int alpha, int beta, Search *search) {
    search->stopped |= search->nodes >= search->max_nodes || now_ms() >= search->deadline;
    if (search->stopped) return 0;
    search->nodes++;
    if (board->over) return ply - WIN;
    if (depth == 0) return evaluate(board);
    Move moves[MAX_MOVES];
    for (int i = legal_moves(board, moves) - 1; i >= 0 && alpha < beta; i--) {
        Board after = play(*board, moves[i]);
        int value = -negamax(&after, depth - 1, ply + 1, -beta, -alpha, search);
        if (value > alpha) alpha = value;
    }
    return alpha;
}

/* Searches one ply deeper at a time, until a limit is reached. Print your own messages to stderr. */
static Move choose_move(const Board *board, Search *search) {
    Move moves[MAX_MOVES];
    int count = legal_moves(board, moves), first = rand() % count; /* The first of equal moves is played. */
    Move chosen = moves[first];
    for (int depth = 1; depth <= search->max_depth; depth++) {
        Move best = chosen;
        int score = -WIN;
        for (int i = 0; i < count; i++) {
            Move move = moves[(first + i) % count];
            Board after = play(*board, move);
            int value = -negamax(&after, depth - 1, 1, -WIN, -score, search);
            if (value > score) score = value, best = move;
        }
        if (search->stopped) break;
        chosen = best;
        bool decided = abs(score) >= WIN - MAX_DEPTH;
        int mate = (WIN - abs(score) + 1) / 2 * (score > 0 ? 1 : -1);
        printf("info depth %d nodes %lld ", depth, search->nodes);
        printf("score %s %d", decided ? "mate" : "cp", decided ? mate : score);
        print_move(" pv", chosen);
        if (decided) break;
    }
    return chosen;
}

/* ---- The protocol ---- */

static long long number_after(const char *line, const char *key, long long otherwise) {
    const char *found = strstr(line, key);
    return found ? atoll(found + strlen(key)) : otherwise;
}

static Board read_fen(const char *fen, int size) {
    Board board = empty_board(size);
    for (int level = 0; level < size; level++) {
        for (int i = 0, side = size - level; i < side * side && *fen; i++, fen++)
            board.balls[level][i % side][i / side] = *fen == 'w' ? WHITE : *fen == 'b' ? BLACK : EMPTY;
        if (*fen) fen++;
    }
    board.turn = *fen == 'b' ? BLACK : WHITE;
    return board;
}

static Board read_position(char *line, int size) {
    const char *fen = strstr(line, " fen ");
    Board board = fen ? read_fen(fen + strlen(" fen "), size) : empty_board(size);
    for (char *word = strtok(line, " \r\n"); word; word = strtok(NULL, " \r\n")) {
        Move moves[MAX_MOVES];
        for (int i = legal_moves(&board, moves) - 1; i >= 0; i--) {
            char name[] = {(char)('1' + moves[i].level), (char)('a' + moves[i].file), (char)('1' + moves[i].rank), 0};
            if (!strcmp(word, name)) board = play(board, moves[i]);
        }
    }
    return board;
}

static long long least(long long a, long long b) { return a < b ? a : b; }

/* On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time. */
static Search read_limits(const char *line, int turn) {
    bool counted = strstr(line, " nodes ") || strstr(line, " depth ");
    long long clock = number_after(line, turn == WHITE ? " p1time " : " p2time ", -1);
    long long increment = number_after(line, turn == WHITE ? " p1inc " : " p2inc ", 0);
    long long allowed = number_after(line, " movetime ", counted || clock >= 0 ? INT_MAX : 100);
    if (clock >= 0) allowed = least(allowed, least(clock / 20 + increment / 2, clock / 2));
    return (Search){
        .deadline = now_ms() + allowed,
        .max_nodes = number_after(line, " nodes ", LLONG_MAX),
        .max_depth = least(number_after(line, " depth ", MAX_DEPTH), MAX_DEPTH),
    };
}

static void print_perft(const Board *board, int depth) {
    Move moves[MAX_MOVES];
    long long total = depth <= 0;
    for (int i = 0, count = depth > 0 ? legal_moves(board, moves) : 0; i < count; i++) {
        Board after = play(*board, moves[i]);
        long long leaves = perft(&after, depth - 1);
        printf("info string %d%c%d: %lld\n", moves[i].level + 1, 'a' + moves[i].file, moves[i].rank + 1, leaves);
        total += leaves;
    }
    printf("nodes %lld\n", total);
}

static void go(const Board *board, const char *line) {
    if (strstr(line, " perft ")) {
        print_perft(board, (int)number_after(line, " perft ", 1));
    } else if (board->over) {
        puts("bestmove none");
    } else {
        Search search = read_limits(line, board->turn);
        print_move("bestmove", choose_move(board, &search));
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
            puts("option name CentreBonus type spin default 20 min -100 max 100");
            puts("ugiok");
        } else if (!strcmp(command, "setoption")) {
            long long size = number_after(line, " Size value ", 0), seed = number_after(line, " Seed value ", -1);
            if (size >= 3 && size <= MAX_SIZE) board = empty_board((int)size);
            if (seed >= 0) srand((unsigned)seed);
            centre_bonus = (int)number_after(line, " CentreBonus value ", centre_bonus);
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
