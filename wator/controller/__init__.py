"""The game: a small loop over panels and tools, which turn input into calls on the model."""

from wator.controller.game import play

__all__ = ["play"]
