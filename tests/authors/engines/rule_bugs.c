/* An engine with its own rules for the five games on 4x4, and the one bug that its argument names. It has no search. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUG(name) (!strcmp(bug, name))
#define EACH(cell) for (int cell = 0; cell < CELLS; cell++)

enum { CELLS = 30, MOST_MOVES = 1024, MOST_PLIES = 1100 };
enum { EMPTY, WHITE, BLACK, RED, DRAW = RED };
enum { SPLINE, SPLINE_PLUS, PYLOS, SPIRE, SPARGO };

typedef struct { char at[CELLS]; } Board;
typedef struct { char name[16]; Board after; } Move;

static const char *bug, *GAMES[] = {"spline", "spline-plus", "pylos", "spire", "spargo"};
static int game, ply, level[CELLS], file[CELLS], rank[CELLS];
static char names[CELLS][4];
static bool rests[CELLS][CELLS]; /* The first on the second. */
static Board boards[MOST_PLIES];

static int mover(void) { return ply % 2 ? BLACK : WHITE; }
static int other(int side) { return WHITE + BLACK - side; }

static int cell_at(int l, int f, int r) {
    static const int first[] = {0, 16, 25, 29};
    return l > 3 || f < 0 || r < 0 || f > 3 - l || r > 3 - l ? -1 : first[l] + r * (4 - l) + f;
}

static int count(const Board *b, int colour) {
    int n = 0;
    EACH(c) n += b->at[c] == colour;
    return n;
}

static int under(const Board *b, int cell, int colour) {
    int n = 0;
    EACH(c) n += rests[cell][c] && b->at[c] == colour;
    return n;
}

static int over(const Board *b, int cell) {
    int n = 0;
    EACH(c) n += rests[c][cell] && b->at[c];
    return n;
}

static bool playable(const Board *b, int cell) { return !b->at[cell] && !under(b, cell, EMPTY); }

static Board with(Board b, int cell, int colour) { return b.at[cell] = (char)colour, b; }

/* How often the board has stood before, at the plies `last`, `last - step` and so on. */
static int seen(const Board *b, int last, int step) {
    int n = 0;
    for (int i = last; i >= 0; i -= step) n += !memcmp(b, &boards[i], sizeof *b);
    return n;
}

static int longest_line(const Board *b, int side) {
    for (int l = 0; l < (BUG("no-lines-on-level-3") ? 2 : 3); l++)
        for (int k = 0, n = 4 - l; k < n; k++) {
            bool row = true, column = true, rising = true, falling = !(l == 1 && BUG("misses-a-diagonal"));
            for (int i = 0; i < n; i++) {
                row &= b->at[cell_at(l, i, k)] == side;
                column &= b->at[cell_at(l, k, i)] == side;
                rising &= b->at[cell_at(l, i, i)] == side;
                falling &= b->at[cell_at(l, i, n - 1 - i)] == side;
            }
            if (column && l == 0 && k == 3 && side == BLACK && BUG("black-misses-a-column")) column = false;
            if (row || column || rising || falling) return n;
        }
    return 0;
}

static Move *add(Move *m, Board after, const char *before, const char *sign, int cell) {
    strcat(strcat(strcpy(m->name, before), sign), names[cell]);
    m->after = after;
    return m + 1;
}

static Move *spline_plus_moves(Move *m, const Board *b) {
    EACH(from) {
        if (b->at[from] != mover() || over(b, from) > (BUG("lifts-pinned-balls") ? 2 : 1)) continue;
        Board lifted = with(*b, from, EMPTY);
        bool dropped[CELLS] = {0};
        int gap = from;
        EACH(c) if (rests[c][gap] && lifted.at[c] && !(gap != from && BUG("drops-only-one-ball"))) {
            lifted = with(with(lifted, gap, lifted.at[c]), c, EMPTY);
            dropped[gap] = true, gap = c;
        }
        EACH(to) {
            bool barred = to == from || !playable(&lifted, to);
            EACH(c) barred |= rests[to][c] && dropped[c] && !(level[to] == 2 && BUG("rests-on-a-drop-on-level-2"));
            if (!barred) m = add(m, with(lifted, to, mover()), names[from], "-", to);
        }
    }
    return m;
}

static bool is_free(const Board *b, int cell) { return b->at[cell] == mover() && !over(b, cell); }

static Move *pylos_step(Move *m, Board b, const char *from, int to) {
    Move step, one;
    b.at[to] = (char)mover();
    add(&step, b, from, *from ? "-" : "", to);
    bool square = false;
    EACH(c) square |= rests[c][to] && under(&b, c, mover()) == 4;
    if (level[to] == 2 && BUG("no-square-on-level-3")) square = false;
    if (*from && BUG("no-square-by-raising")) square = false;
    if (!square) return *m = step, m + 1;
    EACH(first) if (is_free(&b, first) && !(level[first] == 2 && BUG("no-take-back-on-level-3"))) {
        add(&one, with(b, first, EMPTY), step.name, "x", first);
        *m++ = one;
        EACH(second) if (is_free(BUG("first-frees-no-second") ? &b : &one.after, second))
            if (second < first || BUG("takes-back-in-both-orders"))
                m = add(m, with(one.after, second, EMPTY), one.name, "x", second);
    }
    return m;
}

static Move *pylos_moves(Move *m, const Board *b) {
    bool has_reserve = count(b, mover()) < (BUG("has-16-balls") ? 16 : 15);
    EACH(to) if (playable(b, to)) {
        if (has_reserve) m = pylos_step(m, *b, "", to);
        if (!has_reserve && BUG("no-raise-without-reserve")) continue;
        EACH(from) if (level[from] < level[to] && is_free(b, from) && !rests[to][from])
            if (!(level[to] - level[from] > 1 && BUG("raises-only-one-level")))
                m = pylos_step(m, with(*b, from, EMPTY), names[from], to);
    }
    return m;
}

static bool has_room(const Board *b, int cell, int colour) {
    if (!playable(b, cell)) return false;
    bool rests_freely = (colour == RED && BUG("red-rests-on-red")) || (level[cell] == 2 && BUG("level-3-rests-on-any"));
    if (under(b, cell, colour) >= 2 && !rests_freely) return false;
    if (level[cell] == 2 && BUG("no-crowding-on-level-3")) return true;
    EACH(c) if (rests[c][cell] && under(b, c, colour) >= 2) return false;
    return !(level[cell] == 3 && BUG("no-apex"));
}

static Move *spire_moves(Move *m, const Board *b) {
    Move *first = m, red;
    EACH(c) if (has_room(b, c, mover())) m = add(m, with(*b, c, mover()), "", "", c);
    if (m == first && BUG("red-saves-nobody")) return m;
    EACH(r) if (has_room(b, r, RED) && !(level[r] == 2 && BUG("no-red-on-level-3"))) {
        add(&red, with(*b, r, RED), "", "r", r);
        EACH(c) if (has_room(&red.after, c, mover())) m = add(m, with(red.after, c, mover()), red.name, "+", c);
    }
    return m;
}

static bool is_buried(const Board *b, int cell) {
    int cover = cell_at(level[cell] + 2, file[cell] - 1, rank[cell] - 1);
    return cover >= 0 && b->at[cover] && !BUG("nothing-is-buried");
}

static bool touch(const Board *b, int x, int y) {
    bool beside = level[x] == level[y] && abs(file[x] - file[y]) + abs(rank[x] - rank[y]) == 1;
    if (!(beside || rests[x][y] || rests[y][x]) || is_buried(b, x) || is_buried(b, y)) return false;
    int across = 0;
    EACH(c) across += rests[c][x] && rests[c][y] && b->at[c];
    return across < 2 || BUG("no-overpass");
}

static bool lives(const Board *b, int cell, bool group[CELLS]) {
    group[cell] = true;
    EACH(c) if (!group[c] && touch(b, cell, c)) {
        if (!b->at[c] && level[c] == 0) return true;
        if (b->at[c] == b->at[cell] && lives(b, c, group)) return true;
    }
    return false;
}

static Move *spargo_moves(Move *m, const Board *b) {
    EACH(cell) if (playable(b, cell)) {
        Board after = with(*b, cell, mover());
        bool dead[CELLS] = {0}, own[CELLS] = {0};
        EACH(enemy) if (after.at[enemy] == other(mover()) && touch(&after, cell, enemy)) {
            bool group[CELLS] = {0};
            if (!lives(&after, enemy, group)) EACH(c) dead[c] |= group[c];
        }
        Board before = after;
        for (int c = CELLS - 1; c >= 0; c--)
            if (dead[c] && !over(BUG("captures-only-the-top") ? &before : &after, c))
                if (!(level[c] == 2 && BUG("no-capture-on-level-3"))) after.at[c] = EMPTY;
        int repeats = BUG("simple-ko") ? seen(&after, ply - 1, MOST_PLIES) : seen(&after, ply - 1, 2);
        if (BUG("ko-ignores-the-turn")) repeats = seen(&after, ply, 1);
        if (lives(&after, cell, own) && (!repeats || BUG("no-ko"))) m = add(m, after, "", "", cell);
    }
    return m;
}

static int generate(Move moves[MOST_MOVES]) {
    const Board *b = &boards[ply];
    Move *m = moves;
    if (game <= SPLINE_PLUS) EACH(c) if (playable(b, c)) m = add(m, with(*b, c, mover()), "", "", c);
    if (game == SPLINE_PLUS) m = spline_plus_moves(m, b);
    if (game == PYLOS) m = pylos_moves(m, b);
    if (game == SPIRE) m = spire_moves(m, b);
    if (game == SPARGO) m = spargo_moves(m, b);
    return (int)(m - moves);
}

/* The winner, DRAW, or EMPTY while the game goes on. */
static int result(int move_count) {
    const Board *b = &boards[ply];
    int last = other(mover()), late = BUG("ends-a-ply-late"), cycles = game == SPLINE_PLUS || game == PYLOS;
    if (game == SPARGO) {
        int lead = count(b, WHITE) - count(b, BLACK);
        if (move_count && ply < 1000 + late) return EMPTY;
        return lead > 0 ? WHITE : lead < 0 ? BLACK : BUG("never-draws") ? last : DRAW;
    }
    if (cycles && ply >= 200 && BUG("no-win-on-the-last-ply")) return DRAW;
    if (game <= SPLINE_PLUS) {
        int own = longest_line(b, last), others = BUG("only-the-mover-wins") ? 0 : longest_line(b, mover());
        if (own && BUG("any-own-line-wins")) return last;
        if (own || others) return own > others || (own == others && !BUG("mover-loses-ties")) ? last : mover();
    }
    if (!move_count) return BUG("no-move-is-a-draw") ? DRAW : last;
    if (game == PYLOS && b->at[CELLS - 1]) return last;
    int times = 1 + (BUG("repetition-ignores-the-turn") ? seen(b, ply - 1, 1) : seen(b, ply - 2, 2));
    if (cycles && !BUG("no-repetition") && times >= (BUG("draws-the-second-time") ? 2 : 3)) return DRAW;
    return cycles && ply >= 200 + late ? DRAW : EMPTY;
}

static long perft(int depth, bool is_root) {
    if (!depth) return 1;
    Move moves[MOST_MOVES];
    int n = generate(moves);
    long total = 0;
    if (result(n)) return 0;
    for (int i = 0; i < n; i++) {
        boards[++ply] = moves[i].after;
        long leaves = perft(depth - 1, false);
        ply--;
        if (is_root) printf("info string %s: %ld\n", moves[i].name, leaves);
        total += leaves;
    }
    return total;
}

/* Only the moves after those that the last position line shared are played again. */
static void set_position(void) {
    static char played[MOST_PLIES][16];
    int known = ply;
    Move moves[MOST_MOVES];
    ply = 0;
    for (char *word; (word = strtok(NULL, " \n"));) {
        if (!strcmp(word, "startpos") || !strcmp(word, "moves")) continue;
        if (ply >= known || strcmp(played[ply], word)) {
            known = 0;
            boards[ply + 1] = boards[ply];
            for (int i = generate(moves) - 1; i >= 0; i--)
                if (!strcmp(moves[i].name, word)) boards[ply + 1] = moves[i].after;
            snprintf(played[ply], sizeof *played, "%s", word);
        }
        ply++;
    }
}

int main(int argc, char **argv) {
    static char line[1 << 16];
    static const char *RESULTS[] = {"none", "p1win", "p2win", "draw"};
    bug = argv[argc - 1];
    for (int l = 0, c = 0; l < 4; l++)
        for (int i = 0; i < (4 - l) * (4 - l); i++, c++) {
            level[c] = l, file[c] = i % (4 - l), rank[c] = i / (4 - l);
            memcpy(names[c], (char[]){(char)('1' + l), (char)('a' + file[c]), (char)('1' + rank[c])}, 3);
            for (int k = 0; l && k < (c == 28 && BUG("floats-on-3b2") ? 3 : 4); k++)
                rests[c][cell_at(l - 1, file[c] + k % 2, rank[c] + k / 2)] = true;
        }
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        Move moves[MOST_MOVES];
        char name[16];
        int depth;
        if (!strcmp(line, "ugi\n")) {
            puts("option name Game type combo default spline var spline var spline-plus var pylos var spire var spargo");
            puts("ugiok");
        } else if (sscanf(line, "setoption name Game value %15s", name) == 1) {
            while (strcmp(GAMES[game], name)) game++;
        } else if (!strcmp(line, "isready\n")) {
            puts("readyok");
        } else if (!strncmp(line, "position startpos", 17) && strtok(line, " ")) {
            set_position();
        } else if (!strcmp(line, "query result\n")) {
            printf("response %s\n", RESULTS[result(generate(moves))]);
        } else if (sscanf(line, "go perft %d", &depth) == 1) {
            printf("nodes %ld\n", perft(depth, true));
        } else if (!strncmp(line, "go", 2)) {
            printf("bestmove %s\n", generate(moves) ? moves[0].name : "none");
        }
        fflush(stdout);
    }
    return 0;
}
