"""Numbers the runs, so that the autosave writes neither a new run nor a rewind over an old one."""

from itertools import count

from wator.model.ocean.ocean import Ocean

REWOUND = 0  # in place of a run's number, for an ocean that is far behind the end of its run
MOST_WAITING = 10  # oceans that the autosave has not yet asked for


class Runs:
    def __init__(self) -> None:
        self._numbers = count(REWOUND + 1)
        self.present = next(self._numbers)
        self._waiting: dict[int, Ocean] = {}

    def note_end(self, ocean: Ocean) -> None:
        """Keep how the present run ends, since the session is about to go elsewhere."""
        self._waiting = dict([*self._waiting.items(), (self.present, ocean)][-MOST_WAITING:])

    def leave(self) -> int:
        """Begin another run, and return the number of the old one."""
        number, self.present = self.present, next(self._numbers)
        return number

    def take_copies(self, shown: Ocean | None, is_rewound: bool) -> dict[int, Ocean]:
        """By number: the ends that were noted since the last call, and last the ocean shown."""
        oceans, self._waiting = self._waiting, {}
        if shown is not None:
            number = REWOUND if is_rewound else self.present
            oceans.pop(number, None)
            oceans[number] = shown
        return {number: ocean.copy() for number, ocean in oceans.items()}
