"""Sweeps: every combination of some settings, run many times, on all cores or on a cluster."""

from wator.experiments.sweeps import sweep

__all__ = ["sweep"]
