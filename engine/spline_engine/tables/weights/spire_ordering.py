"""The order in which the solver tries Spire's moves, by what each leaves to its mover and to the other side."""

WEIGHTS = {
    "safe": 248,
    "exposed": 80,
    "safe later": 116,
    "exposed later": 116,
    "their safe": -264,
    "their exposed": -212,
    "their exposed later": -186,
    "their cells": -56,
    "red cells": -114,
    "their moves": -64,
    "shared later": 64,
    "shared without red": -108,
    "red later": -86,
    "their centre": 132,
    "crowding": -130,
    "their crowding": 34,
    "history": 96,
}
