"""The `chuhe` command."""

import signal
import sys

from chuhe._native import run_command


def main() -> None:
    """Runs the command line, and ends the process."""
    # Python's handler would only set a flag, which nothing reads while the engine runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    run_command(["chuhe", *sys.argv[1:]])


if __name__ == "__main__":
    main()
