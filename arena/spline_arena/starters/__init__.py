"""Starter engines, with the config and README that go with each.

`templates/LANGUAGE` has the rules and a search. `templates/LANGUAGE-searchmoves` plays any game from the arena's list.
"""
