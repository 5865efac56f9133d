"""What the program does first, however it was started. Every import waits until that is done."""

import os
import sys

INTERRUPTED = 130  # what a shell reports for SIGINT


def launch() -> int:
    """Runs the command line of this process, and returns its exit status."""
    _import_nothing_from_the_current_folder()
    import signal

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _exit_at_once)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # a pipe on Windows has only 256 characters
    from wator.cli import main

    return main()


def _import_nothing_from_the_current_folder() -> None:
    """`python -m` looks there first, and students do write random.py. A checkout has to stay."""
    here = os.getcwd()  # noqa: PTH109 - pathlib would be imported from there
    home = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
    if not sys.flags.safe_path and sys.path[0] == here != home:
        del sys.path[0]


def _exit_at_once(*_: object) -> None:
    """Outside a command there is nothing to tidy, and an import would garble an exception."""
    os._exit(INTERRUPTED)
