import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A Spline engine for sizes 3 to 6. Improve evaluate and chooseMove; the rules and the protocol are done. */
public class Bot {
    // ---- The rules ----

    enum Side { WHITE, BLACK }

    /** All three count from 0, so 1b3 is level 0, file 1, rank 2. */
    record Move(int level, int file, int rank) {
        static Move parse(String name) {
            return new Move(name.charAt(0) - '1', name.charAt(1) - 'a', name.charAt(2) - '1');
        }

        @Override
        public String toString() {
            return new String(new char[] {(char) ('1' + level), (char) ('a' + file), (char) ('1' + rank)});
        }
    }

    /** `over` says that the last move completed a line. */
    record Board(int size, Side[] balls, Side turn, boolean over) {
        Board(int size) {
            this(size, new Side[size * size * size], Side.WHITE, false);
        }

        int index(int level, int file, int rank) {
            return (level * size + rank) * size + file;
        }

        boolean isFilled(int level, int file, int rank) {
            return balls[index(level, file, rank)] != null;
        }

        boolean isPlayable(int level, int file, int rank) {
            if (isFilled(level, file, rank)) return false;
            return level == 0
                || isFilled(level - 1, file, rank) && isFilled(level - 1, file + 1, rank)
                && isFilled(level - 1, file, rank + 1) && isFilled(level - 1, file + 1, rank + 1);
        }

        /** A finished game has none. */
        List<Move> legalMoves() {
            List<Move> moves = new ArrayList<>();
            if (over) return moves;
            for (int level = 0; level < size; level++)
                for (int rank = 0; rank < size - level; rank++)
                    for (int file = 0; file < size - level; file++)
                        if (isPlayable(level, file, rank)) moves.add(new Move(level, file, rank));
            return moves;
        }

        Board play(Move move) {
            int level = move.level(), side = size - level;
            Side[] after = balls.clone();
            after[index(level, move.file(), move.rank())] = turn;
            boolean row = true, column = true, rising = true, falling = true;
            for (int i = 0; i < side; i++) {
                row &= after[index(level, i, move.rank())] == turn;
                column &= after[index(level, move.file(), i)] == turn;
                rising &= after[index(level, i, i)] == turn;
                falling &= after[index(level, i, side - 1 - i)] == turn;
            }
            boolean won = side > 1 && (row || column || rising || falling);
            return new Board(size, after, turn == Side.WHITE ? Side.BLACK : Side.WHITE, won);
        }

        /** Counts move sequences, so that `arena check` can compare these rules with the referee's. */
        long perft(long depth) {
            if (depth <= 0) return 1;
            long total = 0;
            for (Move move : legalMoves()) total += play(move).perft(depth - 1);
            return total;
        }
    }

    // ---- The player ----

    static final int WIN = 1_000_000, MAX_DEPTH = 99;
    static final Random random = new Random();
    static int centreBonus = 20; // The option CentreBonus.

    /** The limits of one search, and how far it has come. */
    static class Search {
        long deadline, maxNodes, maxDepth, nodes;
        boolean stopped;
    }

    static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    /** IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or off the edge. */
    static int evaluate(Board board) {
        int total = 0;
        for (int level = 0; level < board.size(); level++) {
            int last = board.size() - level - 1;
            for (int file = 0; file <= last; file++)
                for (int rank = 0; rank <= last; rank++) {
                    Side ball = board.balls()[board.index(level, file, rank)];
                    boolean inside = file > 0 && file < last && rank > 0 && rank < last;
                    int worth = 10 * level + (inside ? centreBonus : 0);
                    if (ball != null) total += ball == board.turn() ? worth : -worth;
                }
        }
        return total;
    }

    /** Alpha-beta search. A win counts for less the later it comes. */
    static int negamax(Board board, int depth, int ply, int alpha, int beta, Search search) {
        search.stopped |= search.nodes >= search.maxNodes || nowMs() >= search.deadline;
        if (search.stopped) return 0;
        search.nodes++;
        if (board.over()) return ply - WIN;
        if (depth == 0) return evaluate(board);
        for (Move move : board.legalMoves()) {
            alpha = Math.max(alpha, -negamax(board.play(move), depth - 1, ply + 1, -beta, -alpha, search));
            if (alpha >= beta) break;
        }
        return alpha;
    }

    /** Searches one ply deeper at a time, until a limit is reached. Print your own messages to System.err. */
    static Move chooseMove(Board board, Search search) {
        List<Move> moves = board.legalMoves();
        Collections.shuffle(moves, random); // The first of equal moves is played.
        Move chosen = moves.get(0);
        for (int depth = 1; depth <= search.maxDepth; depth++) {
            Move best = chosen;
            int score = -WIN;
            for (Move move : moves) {
                int value = -negamax(board.play(move), depth - 1, 1, -WIN, -score, search);
                if (value > score) {
                    best = move;
                    score = value;
                }
            }
            if (search.stopped) break;
            chosen = best;
            boolean decided = Math.abs(score) >= WIN - MAX_DEPTH;
            int mate = Integer.signum(score) * ((WIN - Math.abs(score) + 1) / 2);
            String verdict = decided ? "mate " + mate : "cp " + score;
            String effort = "depth " + depth + " nodes " + search.nodes;
            System.out.println("info " + effort + " score " + verdict + " pv " + chosen);
            if (decided) break;
        }
        return chosen;
    }

    // ---- The protocol ----

    static long numberAfter(List<String> words, String key, long otherwise) {
        int at = words.indexOf(key) + 1;
        return at > 0 && at < words.size() ? Long.parseLong(words.get(at)) : otherwise;
    }

    static Board readPosition(List<String> words, int size) {
        Board board = new Board(size);
        if (words.contains("fen")) {
            String[] levels = words.get(2).split("/");
            for (int level = 0; level < size; level++)
                for (int i = 0, side = size - level; i < side * side; i++) {
                    char ball = levels[level].charAt(i);
                    if (ball != '.') board.balls()[board.index(level, i % side, i / side)] = sideOf(ball);
                }
            board = new Board(size, board.balls(), sideOf(words.get(3).charAt(0)), false);
        }
        for (String word : words)
            if (word.matches("\\d[a-f]\\d")) board = board.play(Move.parse(word));
        return board;
    }

    static Side sideOf(char letter) {
        return letter == 'w' ? Side.WHITE : Side.BLACK;
    }

    /** On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time. */
    static Search readLimits(List<String> words, Side turn) {
        boolean counted = words.contains("nodes") || words.contains("depth");
        long clock = numberAfter(words, turn == Side.WHITE ? "p1time" : "p2time", -1);
        long increment = numberAfter(words, turn == Side.WHITE ? "p1inc" : "p2inc", 0);
        long allowed = numberAfter(words, "movetime", counted || clock >= 0 ? Integer.MAX_VALUE : 100);
        if (clock >= 0) allowed = Math.min(allowed, Math.min(clock / 20 + increment / 2, clock / 2));
        var search = new Search();
        search.deadline = nowMs() + allowed;
        search.maxNodes = numberAfter(words, "nodes", Long.MAX_VALUE);
        search.maxDepth = Math.min(numberAfter(words, "depth", MAX_DEPTH), MAX_DEPTH);
        return search;
    }

    static String perftLines(Board board, long depth) {
        if (depth <= 0) return "nodes 1";
        var lines = new StringBuilder();
        long total = 0;
        for (Move move : board.legalMoves()) {
            long count = board.play(move).perft(depth - 1);
            lines.append("info string ").append(move).append(": ").append(count).append("\n");
            total += count;
        }
        return lines + "nodes " + total;
    }

    static String go(Board board, List<String> words) {
        if (words.contains("perft")) return perftLines(board, numberAfter(words, "perft", 1));
        if (board.over()) return "bestmove none";
        return "bestmove " + chooseMove(board, readLimits(words, board.turn()));
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        var board = new Board(4);
        for (String line; (line = input.readLine()) != null; ) {
            List<String> words = List.of(line.trim().split("\\s+"));
            switch (words.get(0)) {
                case "ugi" -> System.out.println("""
                    id name Java starter
                    id author you
                    option name Size type spin default 4 min 3 max 6
                    option name Seed type spin default 0 min 0 max 2147483647
                    option name CentreBonus type spin default 20 min -100 max 100
                    ugiok""");
                case "setoption" -> {
                    if (words.contains("Size")) board = new Board((int) numberAfter(words, "value", 4));
                    if (words.contains("Seed")) random.setSeed(numberAfter(words, "value", 0));
                    if (words.contains("CentreBonus")) centreBonus = (int) numberAfter(words, "value", 0);
                }
                case "isready" -> System.out.println("readyok");
                case "position" -> board = readPosition(words, board.size());
                case "go" -> System.out.println(go(board, words));
                case "quit" -> System.exit(0);
                default -> { }
            }
        }
    }
}
