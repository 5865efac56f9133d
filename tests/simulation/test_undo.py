import random

import pytest

from wator import Direction, Layer, Ocean, Shark, Tuna
from wator.model.ocean.ocean import ROCK
from wator.simulation.edits import Configure, LayerPaint, RemoveSpecies, StrokeSegment, Toggle
from wator.simulation.simulation import FLAT_OUT

from .waiting import SMALL, settled, until

LASTING = SMALL.changed({"moves_only": True, "size": 4})  # it never dies out


def rock(row, col):
    return StrokeSegment(ROCK, (row, col), (row, col))


def everything(simulation):
    """All that undo and redo must bring back."""
    ocean, history = settled(simulation), simulation.history
    counts = {kind: run.tolist() for kind, run in history.table(history.last).counts.items()}
    chart = {kind: run for kind, run in counts.items() if any(run)}
    return ocean, history.last, chart, simulation.edited_steps, simulation.settings


def run_for(simulation, steps):
    goal, simulation.speed = settled(simulation).steps + steps, FLAT_OUT
    simulation.start()
    until(simulation, lambda: simulation.frame.steps >= goal)
    simulation.stop()
    return everything(simulation)


def test_redo_brings_back_a_long_run_with_its_chart_and_its_rewind(simulate):
    simulation = simulate(LASTING.changed({"plain": False}))
    fresh = everything(simulation)
    simulation.edit(rock(0, 0))
    painted = settled(simulation)
    run = run_for(simulation, 5000)
    simulation.undo()
    assert everything(simulation) == fresh
    assert "Redo" in simulation.take_messages()[-1].text
    simulation.redo()
    assert everything(simulation) == run
    simulation.go_to(0)
    assert settled(simulation) == painted


MISHAPS = {
    "start": lambda simulation: run_for(simulation, 3),
    "click": lambda simulation: simulation.edit(rock(2, 2)),
    "new": lambda simulation: simulation.new(SMALL),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_going_on_after_an_undo_leaves_the_run_for_redo(simulate, mishap):
    simulation = simulate(LASTING)
    simulation.edit(rock(0, 0))
    run = run_for(simulation, 50)
    simulation.undo()
    MISHAPS[mishap](simulation)
    after = everything(simulation)
    simulation.redo()
    assert everything(simulation) == run
    simulation.undo()
    assert everything(simulation) == after


@pytest.mark.parametrize("mishap", MISHAPS)
def test_going_on_after_a_rewind_leaves_the_old_future_for_undo(simulate, mishap):
    simulation = simulate(LASTING)
    run_for(simulation, 30)
    simulation.edit(rock(0, 0))
    run = run_for(simulation, 30)
    simulation.go_to(5)
    rewound = everything(simulation)
    MISHAPS[mishap](simulation)
    simulation.undo()
    assert everything(simulation) == rewound
    simulation.go_to(run[0].steps)
    assert everything(simulation) == run


def test_a_new_stroke_ends_the_redo_of_a_mere_stroke(simulate):
    simulation = simulate()
    simulation.edit(rock(0, 0))
    simulation.undo()
    settled(simulation)
    assert (simulation.can_undo, simulation.can_redo) == (False, True)
    simulation.edit(rock(1, 1))
    settled(simulation)
    assert (simulation.can_undo, simulation.can_redo) == (True, False)


@pytest.mark.parametrize("seed", range(8))
def test_any_changes_are_undone_and_redone_exactly_one_at_a_time(simulate, monkeypatch, seed):
    monkeypatch.setattr("wator.simulation.undo.UNDO_BYTES", 10**9)
    monkeypatch.setattr("wator.simulation.undo.SHORTEST_RUN", 3)
    monkeypatch.setattr("wator.simulation.timeline.KEYFRAME_SECONDS", 0)
    dice, simulation, before = random.Random(seed), simulate(), []
    for _ in range(40):
        present = everything(simulation)
        match dice.choice(["paint", "paint", "set", "step", "step", "rewind", "new", "undo"]):
            case "paint":
                stroke, paint = object(), dice.choice([Tuna, Shark, ROCK])
                for col in range(2):
                    ends = (dice.randrange(8), col), (dice.randrange(8), col)
                    simulation.edit(StrokeSegment(paint, *ends), stroke=stroke)
                before.append(present)
            case "set":
                simulation.edit(dice.choice([Toggle("wrap"), Configure(Tuna, {"gestation": 2})]))
                before.append(present)
            case "step":
                for _ in range(dice.randrange(6)):
                    simulation.step()
            case "rewind":
                simulation.go_to(dice.randint(0, present[1]))
            case "new":
                simulation.new(SMALL.changed({"seed": dice.randrange(9)}))
                before.append(present)
            case "undo" if before:
                simulation.undo()
                assert everything(simulation) == before.pop()
    after = []
    while before:
        after.append(everything(simulation))
        simulation.undo()
        assert everything(simulation) == before.pop()
    assert not simulation.can_undo
    while after:
        simulation.redo()
        assert everything(simulation) == after.pop()


def test_with_rewind_off_undo_puts_the_cells_back_and_redo_paints_them_again(simulate):
    simulation, stroke = simulate(budget=0), object()
    simulation.edit(StrokeSegment(Shark, (0, 0), (7, 8), 3, Direction.WEST), stroke=stroke)
    simulation.edit(StrokeSegment(ROCK, (7, 0), (0, 8), 3), stroke=stroke)
    painted = everything(simulation)[:3]
    simulation.new(LASTING)
    simulation.undo()
    assert everything(simulation)[:3] == painted
    simulation.undo()
    assert simulation.rewind_start is None
    assert settled(simulation) == SMALL.build()
    simulation.redo()
    assert everything(simulation)[:3] == painted
    simulation.redo()
    assert settled(simulation) == LASTING.build()


@pytest.fixture
def remembering():
    """An ocean whose fish have memories of each kind, which differ, and have marked a layer."""
    scent = Layer("scent")

    class Mindful(Tuna):
        is_tired = False

        def __init__(self):
            self.energy = 0.0
            self.mood = "new"

        def act(self):
            self.energy += self.random() + self.lifetime
            self.is_tired = self.chance(0.5)
            self.mood = self.choose(["calm", "wild"])
            scent[self.location] += 1

    ocean = Ocean(8, 9, seed=1, plain=True)
    ocean.configure(Mindful, gestation=None)
    ocean.populate(Mindful, 20)
    ocean.step(3)
    return ocean


def fish_of(ocean):
    return {name: column.tolist() for name, column in ocean.table().items()}


ALL_ROCK = StrokeSegment(ROCK, (4, 4), (4, 4), 15)


@pytest.mark.parametrize("edit", [ALL_ROCK, RemoveSpecies("Mindful")])
def test_with_rewind_off_undo_brings_back_memory_and_layers(simulate, remembering, edit):
    before = remembering.copy()
    simulation = simulate(SMALL, remembering, budget=0)
    simulation.edit(edit)
    after = settled(simulation)
    assert not any(after.counts().values())
    simulation.undo()
    assert simulation.rewind_start is None
    assert settled(simulation) == before
    simulation.redo()
    assert settled(simulation) == after


@pytest.mark.parametrize("steps", [1, 2])
def test_with_rewind_off_fish_come_back_no_older_and_miss_no_turn(simulate, remembering, steps):
    before = fish_of(remembering)
    simulation = simulate(SMALL, remembering, budget=0)
    simulation.edit(StrokeSegment(Shark, (4, 4), (4, 4), 15))
    for _ in range(steps):
        simulation.step()
    assert settled(simulation).steps == 3 + steps
    simulation.undo()
    ocean = settled(simulation)
    assert fish_of(ocean) == before
    assert sum(ocean.counts().values()) == 20
    ocean.step()
    assert (ocean.table()["energy"] > before["energy"]).all()


def test_with_rewind_off_undo_gives_memory_to_a_reloaded_class(simulate, remembering):
    before = fish_of(remembering)
    simulation = simulate(SMALL, remembering, budget=0)
    simulation.edit(ALL_ROCK)

    class Mindful(Shark):
        def __init__(self):
            self.appetite = 7
            self.energy = 0.0

    simulation.reload([Mindful])
    simulation.undo()
    ocean = settled(simulation)
    assert ocean.counts() == {Mindful: 20}
    assert fish_of(ocean)["energy"] == before["energy"]
    assert fish_of(ocean)["appetite"] == [7] * 20


def test_with_rewind_off_undoing_a_layers_new_start_brings_back_its_paint(simulate):
    scent, ocean = Layer("scent"), Ocean(4, plain=True)
    ocean.layer(scent)
    simulation = simulate(SMALL, ocean, budget=0)
    simulation.edit(StrokeSegment(LayerPaint("scent"), (0, 0), (0, 2)))
    painted = settled(simulation)
    simulation.edit(Configure(scent, {"start": 0.5}))
    simulation.undo()
    assert settled(simulation) == painted


def test_the_last_ocean_can_be_brought_back_however_large_it_is(simulate, monkeypatch):
    monkeypatch.setattr("wator.simulation.undo.UNDO_BYTES", 1)
    simulation = simulate()
    simulation.edit(rock(0, 0))
    painted = settled(simulation)
    simulation.new(SMALL)
    simulation.edit(rock(5, 5))
    simulation.undo()
    simulation.undo()
    assert settled(simulation) == painted


def test_redo_keeps_the_longest_run_however_many_undos_follow(simulate, monkeypatch):
    simulation = simulate(LASTING)
    for col in range(3):
        simulation.edit(rock(0, col))
        run = run_for(simulation, 25)
    monkeypatch.setattr("wator.simulation.undo.UNDO_BYTES", 1)
    for _ in range(3):
        simulation.undo()
    assert settled(simulation) == LASTING.build()
    simulation.redo()
    simulation.redo()
    assert everything(simulation) == run


def test_undo_reaches_past_edits_that_the_timeline_has_forgotten(simulate, monkeypatch):
    monkeypatch.setattr("wator.simulation.timeline.MAX_EDITS", 4)
    simulation, before = simulate(), []
    for col in range(9):
        before.append(everything(simulation))
        simulation.edit(rock(0, col))
        simulation.step()
    settled(simulation)
    assert simulation.rewind_start > 0
    while before:
        simulation.undo()
        assert everything(simulation) == before.pop()
