"""One step of ZCS: match, cover, select, then credit and discover (Wilson 1994, section 2)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Scalars, Words
from ..interfaces import EXPLOIT, EXPLORE, FROZEN
from ..jit import compiled, rarely, scalars
from ..primitives.bits import set_bit
from ..primitives.input_table import InputTable
from ..primitives.rng import Stream
from ..spaces import NO_ACTION
from . import actions, covering, credit, discovery, selection
from .population import Population, book
from .sets import Sets, form_action_set, pass_on

new_counters = scalars(
    mode=np.int64,
    register=np.int64,
    steps=np.int64,
    matches=np.int64,
    covers=np.int64,
    creations=np.int64,
    ga_calls=np.int64,
    niche_ga_calls=np.int64,
)


@compiled
class ZCSState(NamedTuple):
    population: Population
    sets: Sets
    phi: float
    selector: selection.Selection
    brigade: credit.Credit
    ga: discovery.Discovery
    input_bits: int
    message: Words  # what conditions are matched against: the observation, then the register
    seen: InputTable  # the messages so far; it has no room unless diagnostics are on
    counters: Scalars
    rng: Stream
    last_covering_mode: int = EXPLOIT

    def set_episode_mode(self, mode: int) -> None:
        self.counters.mode = mode

    def act(self, observation: Words) -> int:
        self.match(observation)
        if not rarely(self.counters.mode > self.last_covering_mode):
            self.cover()
        elif self.nothing_matches():
            return self.guess()
        return self.execute(self.strongest() if rarely(self.counters.mode != EXPLORE) else self.select())

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        mode = self.counters.mode
        if not rarely(mode == FROZEN or self.nothing_matches()):
            self.credit(reward)
        self.conclude(reward, terminated or truncated)
        if not rarely(mode != EXPLORE):
            self.discover()

    def match(self, observation: Words) -> None:
        self.perceive(observation, self.counters.register)

    def cover(self) -> None:
        covers = covering.cover(self.population, self.sets, self.message, self.phi, self.rng)
        if covers > 0:
            self.counters.covers += covers

    def nothing_matches(self) -> bool:
        return bool(self.sets.sizes.match == 0)

    def guess(self) -> int:
        """Any of the environment's actions, each as likely. No classifier answers for it, and the register stays."""
        self.sets.sizes.action = 0
        self.note_match_set()
        return self.rng.below(self.population.actions.moves)

    def select(self) -> int:
        if rarely(self.selector.method != selection.ROULETTE):
            return selection.boltzmann(self.selector, self.sets, self.rng)
        return selection.roulette(self.sets, self.rng)

    def strongest(self) -> int:
        return selection.strongest(self.sets)

    def execute(self, code: int) -> int:
        """Form [A], creating an advocate if there is none; write the register; return the external action."""
        population, counters = self.population, self.counters
        form_action_set(self.sets, code)
        if rarely(self.sets.sizes.action == 0):
            covering.create(population, self.sets, self.message, code, self.selector.absent_strength, self.rng)
            form_action_set(self.sets, code)
            counters.creations += 1
        self.note_match_set()
        if rarely(population.actions.memory_bits > 0):
            external, counters.register = actions.carry_out(population.actions, code, counters.register)
            return external
        return code

    def note_match_set(self) -> None:
        """For the diagnostics, if they are on."""
        if rarely(len(self.seen.keys) > 0):
            self.seen.add(self.message)
            self.counters.steps += 1
            self.counters.matches += self.sets.sizes.match

    def credit(self, reward: float) -> None:
        population = self.population
        change = credit.reinforce(self.brigade, self.sets, population.strength, reward)
        book(population.ledger, population.wheel, population.strength, change)

    def conclude(self, reward: float, episode_over: bool) -> None:
        pass_on(self.sets, episode_over)
        if rarely(self.selector.method != selection.ROULETTE) and self.counters.mode == EXPLORE:
            selection.update_temperature(self.selector, reward)
        if episode_over:
            self.counters.register = 0

    def discover(self) -> None:
        niche, panmictic = discovery.discover(self.ga, self.population, self.sets, self.rng)
        if niche or panmictic:
            self.counters.niche_ga_calls += niche
            self.counters.ga_calls += panmictic

    def perceive(self, observation: Words, register: int) -> None:
        """Form [M] for an observation and a register."""
        for word in range(len(observation)):
            self.message[word] = observation[word]
        if rarely(self.population.actions.memory_bits > 0):
            for position in range(self.population.actions.memory_bits):
                set_bit(self.message, self.input_bits + position, (register >> position) & 1)
            observation = self.message
        covering.match(self.population, self.sets, observation)

    def greedy(self, observation: Words, register: int) -> tuple[int, int]:
        """The strongest action, without covering. It overwrites only [M], which the next step forms anew."""
        self.perceive(observation, register)
        if self.nothing_matches():
            return NO_ACTION, register
        return actions.carry_out(self.population.actions, self.strongest(), register)
