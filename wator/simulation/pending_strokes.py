"""Strokes that show before the worker has painted them."""

import math
from dataclasses import replace

from wator.simulation.edits import LayerPaint, StrokeSegment
from wator.simulation.frame import Frame
from wator.simulation.shading import FULL


def with_segments(frame: Frame, segments: list[StrokeSegment]) -> Frame:
    """What the worker will paint as soon as it has finished a long step.

    It goes onto the frame's own cells: a huge ocean is slow to copy, and a new frame is coming.
    """
    if not segments:
        return frame
    kinds = frame.kinds.view()
    kind_of = {species: kind for kind, species in frame.species.items()}
    for segment in segments:
        what, cells = segment.what, segment.painted_cells(kinds, frame.wrap)
        if isinstance(what, LayerPaint):
            if what.name in frame.layers:
                frame.layers[what.name].levels[cells] = FULL * what.fills
        elif (kind := what if isinstance(what, int) else kind_of.get(what)) is not None:
            kinds[cells] = kind
            if frame.colors is not None:
                frame.colors[cells] = 0
            if frame.shading:
                frame.shading.values[cells] = math.nan
    return replace(frame, kinds=kinds)
