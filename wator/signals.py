"""Ctrl+C, `kill` and a closed terminal, as one exception that lets the work tidy up."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

ENDINGS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
RETRY_SECONDS = 0.02


class Signaled(KeyboardInterrupt):
    """A signal has asked the program to end."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def raising_on(numbers: Iterable[int]) -> Iterator[None]:
    """These signals raise `Signaled`, even if a library turns that into another error."""
    heard: list[int] = []
    usual_hook = sys.unraisablehook

    def handle(number: int, _: object) -> None:
        heard.append(number)
        raise Signaled(number)

    def retry(lost: Any) -> None:
        """Python drops an exception that is raised in a destructor or a callback."""
        if isinstance(lost.exc_value, Signaled):
            threading.Timer(RETRY_SECONDS, signal.raise_signal, heard[-1:]).start()
        elif not heard:  # after a signal, objects that were half made complain
            usual_hook(lost)

    sys.unraisablehook = retry
    try:
        with _handled_by(handle, numbers):
            yield
    finally:
        if heard:
            raise Signaled(heard[0]) from None
        sys.unraisablehook = usual_hook


@contextmanager
def signals_postponed() -> Iterator[None]:
    """Signals wait until this ends. A process that is started meanwhile never hears Ctrl+C."""
    heard: list[int] = []

    def raise_the_first() -> None:
        if heard:
            signal.raise_signal(heard[0])

    with ExitStack() as undo:
        undo.callback(raise_the_first)
        undo.enter_context(_handled_by(lambda number, _: heard.append(number), ENDINGS))
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def _handled_by(handler: Callable[[int, Any], None], numbers: Iterable[int]) -> Iterator[None]:
    """What is ignored stays so, as `nohup` means it to."""
    may_set_handlers = threading.current_thread() is threading.main_thread()
    with ExitStack() as undo:
        for number in numbers:
            if may_set_handlers and signal.getsignal(number) not in (signal.SIG_IGN, None):
                before = signal.signal(number, handler)
                undo.callback(signal.signal, number, before)
        yield
