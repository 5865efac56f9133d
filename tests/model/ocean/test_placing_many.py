"""`__init__` gives the same fish whether it runs plain or compiled."""

from wator import Ocean, Tuna
from wator.model.ocean.one_turn import PlainTurns


def test_init_is_compiled_once_enough_fish_have_been_placed_and_gives_the_same(monkeypatch):
    class Lucky(Tuna):
        def __init__(self):
            self.luck = self.random()

    def placed():
        ocean = Ocean(9, seed=1)
        ocean.populate(Lucky, 40)
        return ocean

    monkeypatch.setattr("wator.model.ocean.one_turn.WORTH_COMPILING", 60)
    first = placed()
    monkeypatch.delattr(PlainTurns, "start_lives")
    assert placed() == placed() == first
    assert len({fish.luck for fish in first}) == 40
