"""The cchess package drives Chuhe by UCCI and by UCI, and checks each move by its own rules.

Usage: cchess_client.py PATH_TO_CHUHE
"""

import os
import sys
import time

import cchess

PLIES = 20
HANG_SECONDS = 120


def best_move(engine, fen):
    engine.go_from(fen, {"depth": 5})
    deadline = time.monotonic() + HANG_SECONDS
    while time.monotonic() < deadline:
        action = engine.get_action()
        if action is None:
            time.sleep(0.005)
        elif action["action"] not in ("ready", "info_move"):
            assert action["action"] == "bestmove", action
            assert action["moves"][0] == action["move"], action
            return action["move"]
    raise TimeoutError(fen)


def play(engine, path):
    assert engine.load(path) and engine.wait_for_ready(HANG_SECONDS)
    engine.set_option("Hash", 8)
    board = cchess.ChessBoard(cchess.FULL_INIT_FEN)
    for _ in range(PLIES):
        move = best_move(engine, board.to_fen())
        assert board.move_iccs(move), f"{move} is illegal in {board.to_fen()}"
        board.next_turn()
    # The package's reader would spin on the closed pipe.
    engine.running = False
    engine.quit()
    assert engine.process.wait(HANG_SECONDS) == 0
    print(f"{type(engine).__name__}: {PLIES} legal moves from {engine.ids['name']}")


for client in (cchess.UcciEngine, cchess.UciEngine):
    play(client(), os.path.abspath(sys.argv[1]))
