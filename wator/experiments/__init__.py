"""Sweeps: every combination of some settings, run many times, on all cores or on a cluster."""

from wator.experiments.running import sweep

__all__ = ["sweep"]
