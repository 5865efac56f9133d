"""The command line. Each command is imported only when chosen, so that --help answers at once."""

import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from wator.cli.options import parse
from wator.errors import UserError
from wator.signals import ENDINGS, Signaled, raising_on

# Exit statuses. As in a shell, a signal's is 128 and its number.
DONE = 0
FAILED = 1
BAD_INPUT = 2
SIGNALED = 128
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    notices = logging.StreamHandler()
    logging.getLogger("wator").addHandler(notices)
    try:
        return _status_of(arguments)
    finally:
        logging.getLogger("wator").removeHandler(notices)


def _status_of(arguments: Sequence[str]) -> int:
    try:
        command, options = parse(arguments)
        module = import_module(f"wator.cli.{command}")
        # SDL makes SIGTERM close the window in good order, unless it has a handler already.
        with raising_on([signal.SIGINT] if command == "window" else ENDINGS):
            status: int | None = module.execute(options)
    except KeyboardInterrupt as error:
        number = error.number if isinstance(error, Signaled) else signal.SIGINT
        return _ending(SIGNALED + number, "interrupted")
    except BrokenPipeError:
        return PIPE_CLOSED
    except UserError as error:
        return _ending(BAD_INPUT, error)
    except OSError as error:
        return _ending(FAILED, error.strerror or error)
    except MemoryError:
        return _ending(FAILED, "there is not enough memory for an ocean of this size")
    return status or DONE


def _ending(status: int, reason: object) -> int:
    with suppress(OSError):  # the terminal may be gone
        print(f"wator: {reason}", file=sys.stderr)
    return status
