"""The command line. Each command is imported only when chosen, so that --help answers at once."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from wator.cli.options import parse
from wator.errors import UserError

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
DONE, FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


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
        status: int | None = import_module(f"wator.cli.{command}").execute(options)
    except KeyboardInterrupt:
        return _ending(INTERRUPTED, "interrupted")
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
    print(f"wator: {reason}", file=sys.stderr)
    return status
