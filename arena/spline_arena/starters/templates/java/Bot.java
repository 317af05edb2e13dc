import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A Spline engine for sizes 3 to 6. Improve chooseMove; the rules and the protocol are done. */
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

    static final Random random = new Random();

    static boolean canWinAtOnce(Board board) {
        for (Move move : board.legalMoves())
            if (board.play(move).over()) return true;
        return false;
    }

    /**
     * IMPROVE THIS. It wins if it can, and otherwise plays a random move that leaves the opponent no win.
     * It may think for `milliseconds`. Print your own messages to System.err.
     */
    static Move chooseMove(Board board, long milliseconds) {
        List<Move> moves = board.legalMoves(), safe = new ArrayList<>();
        for (Move move : moves) {
            Board after = board.play(move);
            if (after.over()) return move;
            if (!canWinAtOnce(after)) safe.add(move);
        }
        List<Move> candidates = safe.isEmpty() ? moves : safe;
        return candidates.get(random.nextInt(candidates.size()));
    }

    // ---- The protocol ----

    static long numberAfter(List<String> words, String key, long otherwise) {
        int at = words.indexOf(key) + 1;
        return at > 0 && at < words.size() ? Long.parseLong(words.get(at)) : otherwise;
    }

    static String go(Board board, List<String> words) {
        if (words.contains("perft")) return "nodes " + board.perft(numberAfter(words, "perft", 1));
        if (board.over()) return "bestmove none";
        long clock = numberAfter(words, board.turn() == Side.WHITE ? "p1time" : "p2time", 2000);
        return "bestmove " + chooseMove(board, numberAfter(words, "movetime", clock / 20));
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
                    ugiok""");
                case "setoption" -> {
                    if (words.contains("Size")) board = new Board((int) numberAfter(words, "value", 4));
                    if (words.contains("Seed")) random.setSeed(numberAfter(words, "value", 0));
                }
                case "isready" -> System.out.println("readyok");
                case "position" -> {
                    board = new Board(board.size());
                    for (String word : words)
                        if (word.matches("\\d[a-f]\\d")) board = board.play(Move.parse(word));
                }
                case "go" -> System.out.println(go(board, words));
                case "quit" -> System.exit(0);
                default -> { }
            }
        }
    }
}
