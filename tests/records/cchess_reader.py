"""Prints what the cchess package finds in each XQF file: board, result, size of the tree, main line."""

import sys

from cchess import Game

# The package recurses once for each move.
sys.setrecursionlimit(100_000)

for path in sys.argv[1:]:
    game = Game.read_from(path)
    size = len({id(move) for line in game.dump_moves() for move in line["moves"]})
    main_line = " ".join(move.to_iccs() for move in game.iter_moves())
    print(game.init_board.to_fen().split()[0], game.info["result"], size, main_line, sep="\t")
