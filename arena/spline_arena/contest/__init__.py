"""A contest, which is a league with a roster: who takes part, what they hand in, and their marks."""
