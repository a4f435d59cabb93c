"""Bounded regular expressions: their syntax, their automata, and the `re` text they become."""
