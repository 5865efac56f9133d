import threading

import numpy as np
import pygame
import pytest

from wator import Ocean, OceanView, Shark, Tuna
from wator.files.scenario import Settings
from wator.model.ocean.ocean import ROCK
from wator.model.species import programs
from wator.simulation.edits import Configure, StrokeSegment
from wator.simulation.frame import Area, Focus
from wator.simulation.session import extinctions
from wator.simulation.simulation import FLAT_OUT

from .waiting import FRAME, SMALL, settled, stepped, until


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
    monkeypatch.setattr("wator.simulation.session.FEW_FISH", 0)
    monkeypatch.setattr(
        Ocean, "compiling_left", lambda _: None if release.is_set() else release.wait
    )
    simulation = simulate(SMALL.changed({"plain": False}))
    simulation.start()
    until(simulation, lambda: simulation.activity == "compiling")
    simulation.edit(Configure(Tuna, {"gestation": 2}))
    until(simulation, lambda: simulation.frame.life[Tuna]["gestation"] == 2)
    assert simulation.frame.steps == 0
    release.set()
    until(simulation, lambda: simulation.frame.steps > 0)


def test_a_small_ocean_steps_as_plain_python_while_it_compiles(simulate, monkeypatch):
    class Newcomer(Tuna):
        pass

    release, compile_all = threading.Event(), programs.compile_all
    monkeypatch.setattr(programs, "compile_all", lambda cs: release.wait(60) and compile_all(cs))
    settings = SMALL.changed({"plain": False, "species.Newcomer.count": 9})
    simulation = simulate(settings)
    simulation.speed = 60
    simulation.start()
    until(simulation, lambda: simulation.frame.steps > 2)
    release.set()
    until(simulation, lambda: not simulation.read(Ocean.compiling_left).result())
    later = simulation.frame.steps + 2
    until(simulation, lambda: simulation.frame.steps > later)
    simulation.stop()
    assert settled(simulation) == stepped(simulation.frame.steps, settings)


def test_an_ocean_that_cannot_be_built_is_a_message_and_the_old_one_stays(simulate):
    simulation = simulate()
    simulation.step()
    simulation.new(Settings.of({"size": 3, "rocks": [(1, 1), (1, 1)]}))
    assert settled(simulation) == stepped(1)
    [message] = simulation.take_messages()
    assert message.is_error
    assert "filled twice" in message.text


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


def test_a_fault_of_our_own_is_raised_in_the_game_loop_and_is_no_message(simulate, monkeypatch):
    simulation = simulate()
    monkeypatch.setattr(Configure, "apply", lambda edit, ocean: int("our fault"))
    simulation.edit(Configure(Tuna, {"gestation": 2}))
    with pytest.raises(ValueError, match="our fault"):
        settled(simulation)
    assert not simulation.take_messages()


def test_the_game_tells_an_ocean_view_as_an_ocean_does(simulate):
    simulation, ocean = simulate(), SMALL.build()
    pictures = []
    for subject in (simulation, ocean):
        subject.attach(view := OceanView())
        subject.step()
        settled(simulation)
        view.paint(surface := pygame.Surface((300, 200)))
        pictures.append(pygame.image.tobytes(surface, "RGB"))
    assert pictures[0] == pictures[1]
    assert any(pictures[0])


def test_a_species_has_not_died_out_while_another_may_become_it():
    class Tadpole(Tuna):
        def act(self):
            self.become(Shark)

    def news(tadpoles):
        counts = {Tadpole: np.array([tadpoles] * 2), Shark: np.array([1, 0])}
        return [message.text for message in extinctions(0, {Tadpole: tadpoles, Shark: 1}, counts)]

    assert (news(3), news(0)) == ([], ["Shark died out at step 2."])
