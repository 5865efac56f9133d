"""A varied setting has its effect, or is refused. And an ocean is swept with its own classes."""

import pytest

from wator import Layer, Ocean, Setting, Settings, Tuna, save, sweep


@pytest.fixture
def walker():
    class Walker(Tuna):
        gestation = None
        energy = 10
        pace = 1
        stride = 2 * pace

        def act(self):
            self.energy -= self.stride // 2
            if self.energy <= 0:
                self.die()

    return Walker


def settings_for(name, **more):
    return Settings.of({"size": 8, "seed": 1, "species": {name: {"count": 9}}, **more})


def column(start, vary, name="Walker_extinct", **options):
    return [row[name] for row in sweep(start, steps=30, vary=vary, workers=1, **options)]


def test_a_starting_memory_reaches_the_fish_that_each_run_places(walker):
    assert column(settings_for("Walker"), {"Walker.energy": [5, 20]}) == [5, 20]
    assert column(settings_for("Walker"), {"Walker.energy": [5]}) == [5]
    assert column(Ocean(8), {"Walker.energy": [5, 20], "Walker.count": [9]}) == [5, 20]


def test_a_starting_memory_is_refused_for_fish_that_are_already_placed(walker):
    ocean = settings_for("Walker").build()
    save(ocean, "placed.wator")
    for start in ocean, "placed.wator":
        with pytest.raises(ValueError, match="already have their own energy"):
            column(start, {"Walker.energy": [5, 20]})
        assert column(start, {"Walker.stride": [2, 4]}) == [10, 5]


@pytest.mark.parametrize("values", [[5, 20], [20]])
def test_a_setting_that_init_uses_is_refused_for_fish_that_are_already_placed(walker, values):
    class Packer(walker):
        lunch = Setting(5, low=1, high=50)

        def __init__(self):
            self.energy = self.lunch

    def build(seed):
        return settings_for("Packer", seed=seed).build()

    for start in build, build(1):
        with pytest.raises(ValueError, match="__init__ uses lunch"):
            column(start, {"Packer.lunch": values})
        assert column(start, {"Packer.stride": [2, 10]}, "Packer_extinct") == [5, 1]
    assert column(settings_for("Packer"), {"Packer.lunch": values}, "Packer_extinct") == values


def test_a_life_of_each_fishs_own_is_a_memory_too():
    class Heir(Tuna):
        def born(self, parent):
            self.gestation = parent.gestation

    with pytest.raises(ValueError, match="already have their own gestation"):
        column(settings_for("Heir").build(), {"Heir.gestation": [2, 9]})


def test_init_may_build_on_a_varied_memory_but_not_replace_it(walker):
    class Doubler(walker):
        def __init__(self):
            self.energy *= 2

    class Replacer(walker):
        def __init__(self):
            self.energy = self.random_int(1, 9)

    assert column(settings_for("Doubler"), {"Doubler.energy": [2, 7]}, "Doubler_extinct") == [4, 14]
    for values in [5, 20], [20]:
        with pytest.raises(ValueError, match="__init__ gives each fish its energy"):
            column(settings_for("Replacer"), {"Replacer.energy": values})


def test_a_setting_that_is_read_from_the_class_is_refused():
    class Risky(Tuna):
        risk = Setting(0.0, low=0, high=1)

        def act(self):
            if self.chance(Risky.risk):
                self.die()

    with pytest.raises(ValueError, match=r"line \d+ reads it from the class.*self.risk"):
        column(settings_for("Risky"), {"Risky.risk": [0, 1]})


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({"Walker.pace": [1, 2]}, "no method reads self.pace"),
        ({"Walker.own": [True, False]}, "no setting"),
        ({"Walker.gestation": [1, 2], "moves_only": [True]}, "moves_only switches it off"),
        ({"unused.grow": [0, 1]}, "no species or measure here uses unused"),
    ],
)
def test_a_setting_that_nothing_reads_is_refused(walker, vary, cause):
    Layer("unused")
    with pytest.raises(ValueError, match=cause):
        column(settings_for("Walker"), vary)


def test_a_layers_start_is_varied_only_while_the_layer_is_as_new():
    new = settings_for("Tuna").build()
    new.layer(Layer("food"))
    measure = {"food": lambda ocean: ocean.layer("food").mean()}
    assert column(new, {"food.start": [0, 3]}, "food", measure=measure) == [0, 3]
    stepped, painted = new.copy(), new.copy()
    stepped.step()
    painted.layer("food")[0] = 1
    for start in stepped, painted:
        with pytest.raises(ValueError, match="has stepped, or its food has been filled in"):
            column(start, {"food.start": [0, 3]}, measure=measure)
    with pytest.raises(ValueError, match="where growth stops"):
        column(new, {"food.most": [1, 2]}, measure=measure)
    assert column(new, {"food.most": [1, 2], "food.grow": [1]}, "food", measure=measure) == [1, 2]


def test_an_ocean_is_swept_with_the_classes_that_it_has(walker, elsewhere):
    ocean = settings_for("Walker").build()

    class Walker(Tuna):
        def act(self):
            self.die()

    for options in {"workers": 1}, elsewhere:
        rows = sweep(ocean, steps=30, vary={"Walker.stride": [2, 4]}, **options)
        assert [row["Walker_extinct"] for row in rows] == [10, 5]
    assert column(settings_for("Walker"), {}) == [1]
    ocean.replace_species(Walker)
    assert column(ocean, {}) == [1]


def test_an_ocean_keeps_a_built_in_species_whose_name_has_been_taken():
    ocean = settings_for("Tuna").build()
    before = column(ocean, {}, "Tuna")
    type("Tuna", (Tuna,), {"act": lambda self: self.die(), "__module__": __name__})
    assert column(ocean, {}, "Tuna") == before != [0]
