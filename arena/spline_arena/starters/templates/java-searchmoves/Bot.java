import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Random;

/** An engine for @GAME@. It asks the arena for the legal moves, so it plays before it knows any rules. */
public class Bot {
    // ---- The rules ----

    static class Board {
        final int size;
        boolean whiteToMove = true;

        Board(int size) {
            this.size = size;
        }

        /** THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Track the balls. */
        void play(String move) {
            whiteToMove = !whiteToMove;
        }
    }

    // ---- The player ----

    record Limits(long milliseconds, long nodes, long depth) { }

    static final Random random = new Random(); // Seeded by the arena, which makes a run repeatable.

    /** THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages to System.err. */
    static String chooseMove(Board board, List<String> legal, Limits limits) {
        return legal.get(random.nextInt(legal.size()));
    }

    // ---- The protocol ----

    static List<String> wordsAfter(List<String> words, String key) {
        return words.contains(key) ? words.subList(words.indexOf(key) + 1, words.size()) : List.of();
    }

    static long numberAfter(List<String> words, String key, long otherwise) {
        List<String> rest = wordsAfter(words, key);
        return rest.isEmpty() ? otherwise : Long.parseLong(rest.get(0));
    }

    /** On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time. */
    static Limits readLimits(List<String> words, boolean white) {
        long clock = numberAfter(words, white ? "p1time" : "p2time", -1);
        long increment = numberAfter(words, white ? "p1inc" : "p2inc", 0);
        boolean limited = words.contains("nodes") || words.contains("depth") || clock >= 0;
        long allowed = numberAfter(words, "movetime", limited ? Integer.MAX_VALUE : 100);
        if (clock >= 0) allowed = Math.min(allowed, Math.min(clock / 20 + increment / 2, clock / 2));
        long unlimited = Long.MAX_VALUE;
        return new Limits(allowed, numberAfter(words, "nodes", unlimited), numberAfter(words, "depth", unlimited));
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
                    option name Game type combo default @GAME@ var @GAME@
                    option name Size type spin default 4 min 3 max 6
                    option name Seed type spin default 0 min 0 max 2147483647
                    option name SearchMoves type check default true
                    ugiok""");
                case "setoption" -> {
                    if (words.contains("Size")) board = new Board((int) numberAfter(words, "value", board.size));
                    if (words.contains("Seed")) random.setSeed(numberAfter(words, "value", 0));
                }
                case "isready" -> System.out.println("readyok");
                case "position" -> {
                    board = new Board(board.size);
                    wordsAfter(words, "moves").forEach(board::play);
                }
                case "go" -> {
                    List<String> legal = wordsAfter(words, "searchmoves");
                    Limits limits = readLimits(words, board.whiteToMove);
                    System.out.println("bestmove " + (legal.isEmpty() ? "none" : chooseMove(board, legal, limits)));
                }
                case "quit" -> System.exit(0);
                default -> { }
            }
        }
    }
}
