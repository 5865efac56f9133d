"""What a frame holds beyond the kinds of its cells: the layers, and what the fish are shaded by."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wator.model.fish.layer import Layer, full_amount
from wator.model.ocean.ocean import Ocean

FULL = 255


@dataclass(frozen=True, eq=False)
class LayerLevels:
    layer: Layer
    settings: Mapping[str, float]
    levels: NDArray[np.uint8]  # for each cell, from 0 to FULL

    @classmethod
    def of(cls, ocean: Ocean, layer: Layer) -> "LayerLevels":
        settings = ocean.life(layer)
        with np.errstate(over="ignore", invalid="ignore"):
            levels = ocean.layer(layer).astype(np.float32)
            levels *= FULL / full_amount(settings)
            return cls(layer, settings, levels.clip(0, FULL, out=levels).astype(np.uint8))


@dataclass(frozen=True, eq=False)
class Shading:
    """One value of every fish, as in a `Reading`."""

    name: str
    values: NDArray[np.float32]
    labels: tuple[str, ...]
    limits: tuple[float, float] | None  # the least and the greatest; None if no fish has one
    means: Mapping[str, float]  # the mean under the name; or each label's share of the fish

    @classmethod
    def of(cls, ocean: Ocean, name: str | None) -> "Shading | None":
        if name is None or name not in ocean.readings().names():
            return None
        values, labels = ocean.readings().of(name)
        known = values.ravel().compress(~np.isnan(values.ravel()))
        if not known.size:
            return cls(name, values, labels, None, {})
        if labels:
            shares = np.bincount(known.astype(np.intp), minlength=len(labels)) / known.size
            means = dict(zip(labels, shares.tolist(), strict=True))
        else:
            means = {name: float(known.mean(dtype=np.float64))}
        return cls(name, values, labels, (float(known.min()), float(known.max())), means)
