"""The numbers behind Spline's move ordering and evaluation."""

from .board import Board, padded
from .native import Flag, Int, Ints256, cclass, final, popcount

# Each pair is for the side without the parity, then for the side with it.
ORDERING = {
    "extends": (111, -56),
    "extends_two_short": (126, 164),
    "extends_three_short": (-27, 91),
    "blocks": (50, 103),
    "blocks_two_short": (64, 222),
    "blocks_three_short": (40, 5),
    "blocks_last_move": (29, 129),
    "forces": (30, 140),
    "threatens_above": (140, 101),
    "opens": (-36, -46),
    "opens_mine": (12, -14),
    "opens_theirs": (-30, -28),
    "supports": (50, -101),
    "side_2": (170, -2),
    "side_3": (47, -73),
    "side_4": (34, 321),
    "side_5": (-33, 172),
    "side_6": (-33, 172),
    "history": (24, 165),
    "reply": (191, 210),
}


@final
@cclass
class SplineWeights:
    cell: Ints256
    line: Ints256
    extends: Int
    extends_two_short: Int
    extends_three_short: Int
    blocks: Int
    blocks_two_short: Int
    blocks_three_short: Int
    blocks_last_move: Int
    forces: Int
    threatens_above: Int
    opens: Int
    opens_mine: Int
    opens_theirs: Int
    history: Int
    reply: Int

    def __init__(self, board: Board, parity: Flag) -> None:
        weight = {name: pair[parity] for name, pair in ORDERING.items()}
        self.cell = padded(
            [
                weight.get(f"side_{board.side[cell]}", 0) + weight["supports"] * popcount(board.above[cell])
                for cell in range(board.cell_count)
            ],
            256,
        )
        self.line = [(4 + 4 * (index % 8) ** 2) for index in range(256)]
        self.extends = weight["extends"]
        self.extends_two_short = weight["extends_two_short"]
        self.extends_three_short = weight["extends_three_short"]
        self.blocks = weight["blocks"]
        self.blocks_two_short = weight["blocks_two_short"]
        self.blocks_three_short = weight["blocks_three_short"]
        self.blocks_last_move = weight["blocks_last_move"]
        self.forces = weight["forces"]
        self.threatens_above = weight["threatens_above"]
        self.opens = weight["opens"]
        self.opens_mine = weight["opens_mine"]
        self.opens_theirs = weight["opens_theirs"]
        self.history = weight["history"]
        self.reply = weight["reply"]
