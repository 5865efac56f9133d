"""A contest's scores, at its end or at any moment on the way."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wator.activities.arena import Arena
from wator.activities.entrants import Entrant

MOMENTS = 100  # in each run, at which the score so far is kept


class Standing(NamedTuple):
    entrant: Entrant
    rank: int
    score: float
    error: float | None  # the standard error, which takes two runs


class Results(NamedTuple):
    arena: Arena
    entrants: list[Entrant]  # those that took part
    disqualified: list[Entrant]
    scores: NDArray[np.float64]  # by run, moment and entrant: its mean share so far in that run

    def standings(self, run: int | None = None, step: int = 0) -> list[Standing]:
        """Best first. In the middle of a run, that run counts for as much of it as has passed."""
        if not self.entrants:
            return []
        whole = self.scores[:run, -1]
        scores = whole.sum(axis=0)
        if run is not None:
            part = min(max(step, 1) / self.arena.steps, 1)
            scores = scores + part * self.scores[run, round(part * MOMENTS)]
        scores = scores / scores.sum()
        errors = whole.std(axis=0, ddof=1) / sqrt(len(whole)) if len(whole) > 1 else None
        standings = [
            Standing(
                entrant,
                1 + int((scores > score).sum()),
                float(score),
                None if errors is None else float(errors[index]),
            )
            for index, (entrant, score) in enumerate(zip(self.entrants, scores, strict=True))
        ]
        return sorted(standings, key=lambda standing: standing.rank)


def running_scores(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """From a row of counts for each step, the start too. Steps with no fish at all are left out."""
    totals = counts.sum(axis=1, keepdims=True)
    shares = np.cumsum(counts / np.maximum(totals, 1), axis=0) / np.cumsum(totals > 0, axis=0)
    moments: NDArray[np.float64] = shares[np.linspace(0, len(counts) - 1, MOMENTS + 1).astype(int)]
    return moments
