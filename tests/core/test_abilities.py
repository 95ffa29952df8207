import gc
import weakref

from lcs_core import Budget, GridWorld, QLearning, Record, Training, run


class Mirrored:
    """It swaps east and west, and passes all else on to a built-in world."""

    def __init__(self, world):
        self.world = world

    def __getattr__(self, name):
        return getattr(object.__getattribute__(self, "world"), name)

    def step(self, action):
        return self.world.step(-action % 8)


def test_a_wrapper_is_played_and_evaluated_itself_and_keeps_the_references_of_what_it_wraps():
    world, budget = GridWorld("O..F\nOOOO"), Budget(episodes=200)
    training = Training(QLearning(), Mirrored(world), budget=budget)
    training.advance()
    result = training.result()
    assert training.trace()[-1].action == 6
    assert (result.metrics["greedy_loops"], result.references) == (0, world.references())
    assert result.digest() != run(QLearning(), GridWorld(world.cells), budget).digest()


def test_an_agent_is_freed_with_its_run_without_the_collector():
    gc.disable()
    try:
        training = Training(QLearning(), GridWorld(), record=Record(greedy_every=5, population_every=5))
        agent = weakref.ref(training.agent)
        del training
        assert agent() is None
    finally:
        gc.enable()
