"""Each word has a mark, and the contest's rules and the editor's help follow from it."""

import pytest

from wator import BasicFish, Fish, Ocean, Shark, SpeciesError, load_species
from wator.activities.fouls import refuse_fouls
from wator.controller.code.words import words_at
from wator.model.fish.marks import Role, acts, marks_of
from wator.model.species.catalog import BUILT_IN
from wator.model.species.facts import uses_by

ENTRANT = "from wator import *\nclass Mine(Tuna):\n    def act(self):\n        {}\n"
MARKS = [*marks_of(Fish).items(), *marks_of(Fish, assigning=True).items()]


def test_every_word_has_a_mark():
    unmarked = {name for each in BUILT_IN for name, mark in marks_of(each).items() if not mark}
    assert not unmarked


@pytest.mark.parametrize("mark", [mark for _, mark in MARKS if mark and mark.example], ids=repr)
def test_an_example_runs_and_is_allowed_in_contests_unless_it_is_the_arenas(tmp_path, mark):
    text = ENTRANT.format(f"there = self.ahead()\n        {mark.example}")
    (tmp_path / "mine.py").write_text(text)
    load_species(tmp_path / "mine.py")
    ocean = Ocean.from_text("Mine> . Mine> #\nMine> T> . .", seed=1, plain=True)
    ocean.step(2)
    if mark.role is Role.ARENA:
        with pytest.raises(SpeciesError, match="an entrant may not"):
            refuse_fouls(text, "mine.py")
    else:
        refuse_fouls(text, "mine.py")


def test_a_new_word_is_barred_until_it_is_marked(monkeypatch):
    def flip(self):
        """Turns over."""

    text = ENTRANT.format("self.flip()")
    monkeypatch.setattr(Fish, "flip", flip, raising=False)
    with pytest.raises(SpeciesError, match="may not use flip"):
        refuse_fouls(text, "mine.py")
    acts("self.flip()")(flip)
    refuse_fouls(text, "mine.py")


def test_an_entrant_can_replace_only_hooks_among_what_the_arena_calls():
    hooks = {"act", "born", "direction_to", "empty_neighbors", "newborn_direction"}
    hooks |= {"ok_to_eat", "ok_to_move"}
    marks = marks_of(Fish)
    methods = [
        (vars(owner)[name], owner)
        for species in (BasicFish, Shark)
        for owner in species.__mro__
        for name, mark in marks.items()
        if name in vars(owner) and (mark.is_relied_on or name == "move")
    ]
    called = {use.name for each in methods for use in uses_by(*each) if use.call}
    replaceable = {name for name in called & marks.keys() if not marks[name].is_relied_on}
    turning = {name for name in replaceable if marks[name].role is Role.ACTS}
    assert replaceable - turning <= hooks


def test_the_editor_says_which_words_are_the_arenas():
    text = ENTRANT.format("self.").rstrip()
    words = {word.name: word for word in words_at(text, len(text))}
    assert "Not in contests" in repr(words["spawn"])
    assert "Not in contests" not in repr(words["turn_left"])
