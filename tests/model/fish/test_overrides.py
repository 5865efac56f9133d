"""Whatever a species overrides, the counts agree with the cells, compiled and plain alike."""

from collections import Counter

import pytest

from wator import Layer, Ocean, SpeciesError, Tuna, load, save

SPAWN_AROUND = "for cell in self.empty_neighbors(): self.spawn(cell, self.direction)"
MEDDLING = {
    "newborn_direction fills the cell ahead": f"""
        gestation = 2
        def newborn_direction(self):
            {SPAWN_AROUND}
            return self.direction
    """,
    "direction_to fills the cell ahead": f"""
        def direction_to(self, there):
            {SPAWN_AROUND}
            return self.direction
    """,
    "direction_to gives no direction": "def direction_to(self, there): return 9",
    "direction_to turns a fish that stays": """
        def direction_to(self, there): return self.random_direction()
        def act(self): self.move(self.location)
    """,
    "is_fish is always true, for eat": """
        def is_fish(self, there): return True
        def ok_to_eat(self, there): return True
        def act(self): self.eat(self.ahead())
    """,
    "is_fish is always true, for swap": """
        def is_fish(self, there): return True
        def act(self): self.swap(self.ahead())
    """,
    "is_fish is always true, for direction_of": """
        def is_fish(self, there): return True
        def act(self): self.direction = self.direction_of(self.ahead())
    """,
    "is_elsewhere is always true": """
        def is_elsewhere(self, there): return True
        def ok_to_eat(self, there): return True
        def act(self):
            here = self.location
            if self.is_empty(self.ahead()): self.swim_to(self.ahead())
            self.eat(self.offset(0, 0))
            self.eat(here)
    """,
    "ok_to_eat takes the meal's place": """
        def ok_to_eat(self, there):
            self.swap(there)
            return True
        def act(self):
            if self.is_fish(self.ahead()): self.eat(self.ahead())
    """,
    "born moves the parent": """
        gestation = 1
        def born(self, parent):
            if parent.is_fish(parent.ahead()): parent.swap(parent.ahead())
    """,
}


@pytest.mark.parametrize("name", MEDDLING)
def test_no_override_can_part_the_counts_from_the_cells(written, tmp_path, name):
    species, results = written(MEDDLING[name], "Tuna"), []
    for plain in (False, True):
        ocean = Ocean(8, seed=1, plain=plain)
        ocean.place_rock(3, 3)
        ocean.populate(species, 10)
        ocean.populate(Tuna, 10)
        try:
            ocean.step(6)
            results.append((ocean, None))
        except SpeciesError as error:
            results.append((ocean, str(error)))
        assert +Counter(ocean.counts()) == Counter(map(type, ocean))
        save(ocean, tmp_path / "a.wator")
        assert load(tmp_path / "a.wator") == ocean
    assert results[0] == results[1]


def test_a_fish_cannot_act_through_one_whose_turn_is_over(written):
    written(
        "def act(self): kept.append(self)",
        after="kept = []\nclass Eel(Shark):\n    def act(self): kept.pop().swap(self.ahead())",
    )
    with pytest.raises(SpeciesError, match="only the fish whose turn it is"):
        Ocean.from_text("Mine> . Eel> T>").step()


def test_a_layers_array_stays_live_when_another_layer_comes():
    ocean = Ocean(5, seed=1)
    food = ocean.layer(Layer("food"))
    ocean.layer(Layer("home"))
    food[:] = 7
    assert ocean.layer("food")[0, 0] == 7
