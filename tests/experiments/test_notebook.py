"""The worked study runs in a real Jupyter kernel, and finds what its text says."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).resolve().parents[2] / "docs" / "volterra.ipynb"
CLAIMS = """
(tuna, sharks), (_, kept) = ([runs[name].mean() for name in MEANS] for runs in both.values())
assert 1.15 < tuna[0.04] / tuna[0] < 1.4
assert open_sea.FishedTuna_mean.min()[0.04] > open_sea.FishedTuna_mean.max()[0]
assert sharks.is_monotonic_decreasing and sharks[0.04] < sharks[0] / 2
assert open_sea.FishedShark.max()[0.07] == 0 and tuna[0.07] < tuna[0]
assert (kept > sharks)[EFFORTS[1:]].all() and with_reserve.FishedShark.min()[0.07] > 0
assert with_reserve.inside.mean()[0.07] > 0.5
"""
ANYWHERE = """
options = {{"steps": 30, "runs": 2, "measure": sharks_inside, "vary": {{"nets.start": [0.1]}}}}
options["until"] = lambda ocean: ocean.count(FishedShark) < 200
rows = sweep(sea, workers=1, **options)
assert rows == sweep(sea, workers=2, **options) == sweep(sea, scheduler="{scheduler}", **options)
assert 0 < rows[0]["steps"] < 30

from wator.model.species.programs import is_plain
plain = {{"plain": lambda ocean: any(map(is_plain, ocean.species))}}
assert not any(row["plain"] for row in sweep(sea, steps=1, runs=2, workers=2, measure=plain))
"""


def test_fishing_raises_the_tuna_and_a_reserve_keeps_the_sharks(scheduler):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    checks = CLAIMS, ANYWHERE.format(scheduler=scheduler)
    notebook.cells += map(nbformat.v4.new_code_cell, checks)
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
    assert [output.text for output in outputs if output.output_type == "stream"] == []
