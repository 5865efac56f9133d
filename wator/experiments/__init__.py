"""Sweeps: every combination of some settings, run many times, on all cores or on a cluster."""

from wator.experiments.design import Sweep, sweep

__all__ = ["Sweep", "sweep"]
