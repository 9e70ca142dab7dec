"""Xiangqi (Chinese chess): rules, notation, game files, an engine and a mate prover.

>>> game = Game()
>>> game.play("炮二平五")
'h2e2'
>>> len(game.legal_moves())
45
"""

from chuhe._errors import FileWarning, MoveError, PositionError, ReadError
from chuhe._native import VERSION, Engine, Game, Reader, Record, parse_games, read_games, solve
from chuhe._results import Analysis, Line, Outcome, Review, Score, Solution, Verdict

__version__: str = VERSION
__all__ = [
    "Analysis",
    "Engine",
    "FileWarning",
    "Game",
    "Line",
    "MoveError",
    "Outcome",
    "PositionError",
    "ReadError",
    "Reader",
    "Record",
    "Review",
    "Score",
    "Solution",
    "Verdict",
    "parse_games",
    "read_games",
    "solve",
]
