"""Runs the Fish classes on the grid: compiled where it can, and as plain Python where it cannot."""

from wator.model.engine.compiler.programs import prepare

__all__ = ["prepare"]
