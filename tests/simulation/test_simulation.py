import threading
import time

import pytest

from wator import Direction, Ocean, Shark, Tuna
from wator.model.ocean import ROCK
from wator.model.settings import Settings
from wator.simulation.edits import Configure, StrokeSegment
from wator.simulation.frame import Area, Focus
from wator.simulation.simulation import FLAT_OUT, Simulation

SMALL = Settings.of({"size": "8x9", "seed": 2, "plain": True})
FRAME = 1 / 60


@pytest.fixture
def simulate():
    made = []

    def simulate(settings=SMALL, *others, **options):
        made.append(Simulation(settings, *others, **options))
        return made[-1]

    yield simulate
    for simulation in made:
        simulation.close()


def until(simulation, condition, seconds=FRAME):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        simulation.tick(seconds)
        time.sleep(0.001)


def settled(simulation):
    """The ocean, once every order so far has been carried out."""
    until(simulation, lambda: simulation.is_settled, seconds=0)
    copy = simulation.read(Ocean.copy).result()
    until(simulation, lambda: simulation.is_settled, seconds=0)
    return copy


def stepped(steps, settings=SMALL):
    ocean = settings.build()
    ocean.step(steps)
    return ocean


@pytest.mark.parametrize("plain", [True, False])
def test_observers_hear_only_finished_steps_and_only_on_the_thread_that_ticks(simulate, plain):
    settings = Settings.of({"size": 24, "seed": 5, "plain": plain})
    simulation, heard = simulate(settings), []

    class Listener:
        def update(self, frame):
            heard.append((threading.current_thread(), frame))

    simulation.attach(Listener())
    simulation.speed = FLAT_OUT
    simulation.start()
    until(
        simulation, lambda: len({frame.steps for _, frame in heard}) > 3 or not simulation.running
    )
    assert {thread for thread, _ in heard} == {threading.current_thread()}
    ocean = settings.build()
    for _, frame in heard:
        ocean.step(frame.steps - ocean.steps)
        assert (frame.kinds == ocean.kinds).all()
        assert frame.counts == ocean.counts()


@pytest.mark.parametrize("speed", [1, 8, 60, 120])
def test_a_second_of_frames_takes_as_many_steps_as_the_speed_says(simulate, speed):
    simulation = simulate(SMALL.changed({"moves_only": True}))
    simulation.speed = speed
    simulation.start()
    for _ in range(61):
        first = simulation.frame.steps
        simulation.tick(FRAME)
        settled(simulation)
        assert speed != 60 or first == 0 or simulation.frame.steps == first + 1
    assert speed <= settled(simulation).steps <= speed * 61 // 60 + 1


def test_new_stops_and_waits(simulate):
    simulation = simulate()
    simulation.start()
    until(simulation, lambda: simulation.frame.steps > 1)
    simulation.new(SMALL)
    assert not simulation.running
    assert settled(simulation) == SMALL.build()
    assert simulation.history.last == 0


def test_the_history_holds_every_step_at_any_speed(simulate):
    simulation = simulate(SMALL.changed({"species.Shark.count": 0, "species.Tuna.count": 1}))
    simulation.speed = FLAT_OUT
    simulation.start()
    until(simulation, lambda: simulation.frame.steps > 100)
    simulation.stop()
    last = settled(simulation).steps
    expected = simulation.settings.build().record(last)[Tuna]
    assert simulation.history.table(last).counts[Tuna].tolist() == [1, *expected]


def test_rewind_crosses_edits_and_changed_settings(simulate):
    simulation, seen = simulate(), []
    for edit in (
        None,
        StrokeSegment(ROCK, (0, 0), (5, 5)),
        Configure(Tuna, {"gestation": 1}),
        None,
    ):
        if edit:
            simulation.edit(edit)
        seen.append(settled(simulation))
        simulation.step()
    for step in (0, 3, 1, 2):
        simulation.go_to(step)
        assert settled(simulation) == seen[step]


def test_undo_takes_back_one_stroke_at_a_time_but_none_from_an_abandoned_future(simulate):
    simulation = simulate()
    simulation.edit(StrokeSegment(ROCK, (0, 0), (0, 3)))
    simulation.edit(StrokeSegment(ROCK, (0, 3), (3, 3)), joins_last=True)
    simulation.step()
    simulation.step()
    simulation.edit(StrokeSegment(Shark, (7, 0), (7, 8)))
    simulation.step_back()
    before = settled(simulation)
    simulation.edit(StrokeSegment(Tuna, (5, 0), (5, 8)))
    simulation.undo()
    assert settled(simulation) == before
    simulation.undo()
    assert settled(simulation) == SMALL.build()
    assert (simulation.can_undo, simulation.history.last) == (False, 0)


def test_with_rewind_off_undo_puts_the_cells_back(simulate):
    simulation = simulate(budget=0)
    simulation.edit(StrokeSegment(Shark, (0, 0), (7, 8), 3, Direction.WEST))
    simulation.edit(StrokeSegment(ROCK, (7, 0), (0, 8), 3), joins_last=True)
    simulation.undo()
    assert simulation.rewind_start is None
    assert settled(simulation) == SMALL.build()


def test_the_last_ocean_can_be_brought_back_however_large_it_is(simulate, monkeypatch):
    monkeypatch.setattr("wator.simulation.undo.UNDO_BYTES", 1000)
    simulation = simulate()
    simulation.edit(StrokeSegment(ROCK, (0, 0), (0, 3)))
    painted = settled(simulation)
    simulation.new(SMALL)
    simulation.edit(StrokeSegment(ROCK, (5, 5), (5, 5)))
    simulation.undo()
    simulation.undo()
    assert settled(simulation) == painted


def test_paint_shows_at_once_while_the_worker_is_busy(simulate):
    simulation, release = simulate(), threading.Event()
    simulation.read(lambda ocean: release.wait(60))
    simulation.edit(StrokeSegment(ROCK, (2, 2), (2, 2)))
    simulation.tick(FRAME)
    assert simulation.frame.kinds[2, 2] == ROCK
    release.set()
    assert settled(simulation).kinds[2, 2] == ROCK


def test_edits_go_on_while_a_species_compiles(simulate, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("wator.simulation.warmup.prepare", lambda species: release.wait(60))
    simulation = simulate(SMALL.changed({"plain": False}))
    simulation.start()
    until(simulation, lambda: simulation.activity == "compiling")
    simulation.edit(Configure(Tuna, {"gestation": 2}))
    until(simulation, lambda: simulation.frame.life[Tuna]["gestation"] == 2)
    assert simulation.frame.steps == 0
    release.set()
    until(simulation, lambda: simulation.frame.steps > 0)


def test_an_ocean_that_cannot_be_built_is_an_event_and_the_old_one_stays(simulate):
    simulation = simulate()
    simulation.step()
    simulation.new(Settings.of({"size": 3, "rocks": [(1, 1), (1, 1)]}))
    assert settled(simulation) == stepped(1)
    [event] = simulation.take_events()
    assert event.is_trouble
    assert "filled twice" in event.text


def test_a_frame_of_a_large_ocean_has_the_details_in_focus_across_the_seam(simulate):
    simulation = simulate(SMALL.changed({"size": 200}))
    simulation.look(Focus(Area(-2, 197, 6, 6)))
    ocean = settled(simulation)
    rows, cols = ((ocean.kinds != 0).nonzero()[axis] for axis in (0, 1))
    near = ((rows + 2) % 200 < 6) & ((cols + 3) % 200 < 6)
    seen = simulation.frame.details_at(rows[near], cols[near])
    assert near.sum() > 5
    assert seen.age.tolist() == ocean.details((rows[near], cols[near])).age.tolist()
    assert simulation.frame.details.age.size == 36
