"""The Windows programs under Wine. The arguments are their folder and the native `chuhe`."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

PROGRAMS, NATIVE = Path(sys.argv.pop(1)), sys.argv.pop(1)
# Wine is to install nothing, and to start no browser.
DISABLED = "mscoree,mshtml,winemenubuilder.exe,winebrowser.exe="
os.environ.update(WINEDEBUG="-all", LC_ALL="C.UTF-8", WINEDLLOVERRIDES=DISABLED)
os.environ.pop("TERM", None)


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def wine(self, *words, program="chuhe.exe", typed=b""):
        command = ["wine", PROGRAMS / program, *words]
        done = subprocess.run(
            command, input=typed, cwd=self.folder, capture_output=True, timeout=600, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def test_bench_is_the_native_count(self):
        # The build is not optimised, so the usual depth would take minutes.
        words = ["bench", "--depth", "9"]
        native = subprocess.check_output([NATIVE, *words], text=True)
        self.assertEqual(self.wine(*words).split(" nodes")[0], native.split(" nodes")[0])

    def test_it_plays_over_ucci_with_crlf(self):
        said = self.wine(typed=b"ucci\r\nposition fen 3k5/9/9/9/9/9/9/9/R8/4K4 w\r\ngo depth 3\r\n")
        self.assertRegex(said, r"(?s)ucciok.*bestmove a1(d1|a8)")

    def test_it_converts_by_wildcard_and_opens_a_chinese_name(self):
        for name, red in [("a.pgn", "Lin"), ("中炮 对局.pgn", "胡荣华")]:
            (self.folder / name).write_bytes(f'[Red "{red}"]\r\n1. 炮二平五 *\r\n'.encode("gbk"))
        for pattern, reds in [("*.pgn", ["Lin", "胡荣华"]), ("中炮 对局.pgn", ["胡荣华"])]:
            games = self.wine("convert", pattern, "--json").splitlines()
            self.assertEqual([json.loads(game)["tags"]["Red"] for game in games], reds)

    def test_it_builds_an_endgame_table(self):
        fen = "3k5/9/9/9/9/9/9/9/R8/4K4 w"
        self.assertEqual(json.loads(self.wine("endgame", fen, "--tables", "残局", "--json"))["mate"], 1)

    def test_an_engines_command_keeps_its_backslashes(self):
        (self.folder / "engines").mkdir()
        shutil.copy(PROGRAMS / "chuhe.exe", self.folder / "engines")
        engine = r"ucci:.\engines\chuhe.exe --"
        words = ["match", engine, engine, "--games", "2", "--nodes", "20", "--max-plies", "6"]
        self.assertIn("+0 =2 -0", self.wine(*words, "--opening-plies", "0", program="lab.exe"))

    def console(self, *words):
        """Starts it in a console, and returns what waits for a text there after typing another."""
        ours, theirs = pty.openpty()
        command = ["setsid", "--ctty", "wine", PROGRAMS / "chuhe.exe", *words]
        child = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        self.addCleanup(lambda: (os.write(ours, b"\x03"), child.terminate(), child.wait()))

        def converse(typed, wanted):
            shown, silences = b"", 0
            while wanted not in shown:
                if select.select([ours], [], [], 1)[0]:
                    shown += os.read(ours, 4096)
                else:
                    # Wine loses what is typed before the program reads.
                    os.write(ours, typed)
                    silences += 1
                    self.assertLess(silences, 120, shown)
            return shown

        return converse

    def test_a_console_has_colour_without_term(self):
        shown = self.console("analyze", "startpos", "--depth", "1")(b"", b"Best")
        self.assertRegex(shown, rb"\x1b\[[0-9;]*[39]1m")

    def test_a_double_click_offers_the_board(self):
        converse = self.console()
        converse(b"", b"Enter")
        shown = converse(b"\r", b"server.").decode()
        port = shown.split("127.0.0.1:")[1].split("/")[0]
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/") as page:
            self.assertIn(b"<title>Chuhe", page.read())


unittest.main()
