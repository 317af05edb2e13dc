"""Tests an engine against the protocol and the rules.

`checks` lists them. `required` and `optional` test the protocol, and `rules` compares the engine's rules with the
referee's, in the `positions` of random games and of `rare_games`. All speak to the engine through a `conversation`.
"""
