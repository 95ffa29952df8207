"""ZCS as Wilson (1994) describes it, in plain lists and with no thought for speed.

It shares no code with the engine, but spends the same random numbers on the same decisions. Its sums run in another
order and it uses the library's exp, so its strengths agree with the engine's to rounding, and not to the bit.
"""

import itertools
import math
from dataclasses import dataclass

from lcs_core import EXPLORE, FROZEN
from support.oracles.modes import Modes
from support.oracles.zcs_chance import Chance
from support.oracles.zcs_conditions import NaiveTernary, NaiveTrees

FLOOR, CEILING = 1e-100, 1e100


@dataclass(eq=False)
class Classifier:
    condition: object
    action: list
    strength: float
    niche_size: float = 1.0


def total(classifiers):
    return sum(classifier.strength for classifier in classifiers)


def prime_factors(number):
    factor = next((f for f in range(2, number + 1) if number % f == 0), None)
    return [factor, *prime_factors(number // factor)] if factor else []


class NaiveActions:
    """An action string means a pair: the external action's number, and the write. A part not expressed is None."""

    def __init__(self, params, moves):
        self.bits, self.moves = params.memory_bits, moves
        self.exclusive = params.exclusive_actions and self.bits > 0
        bases = prime_factors(moves + (params.null_action and self.bits > 0))
        self.alphabets = [list(range(base)) for base in bases] + ["01#"] * self.bits + ["ei"] * self.exclusive
        self.spellings = list(itertools.product(*map(range, bases)))
        self.digits = len(bases)
        externals, writes = range(len(self.spellings)), ["".join(w) for w in itertools.product("01#", repeat=self.bits)]
        if self.exclusive:
            self.all = [(external, None) for external in externals] + [(None, write) for write in writes]
        else:
            self.all = [(external, write) for write in writes for external in externals]

    def meaning(self, string):
        external = self.spellings.index(tuple(string[: self.digits]))
        write = "".join(string[self.digits : self.digits + self.bits])
        if self.exclusive:
            return (None, write) if string[-1] == "i" else (external, None)
        return external, write

    def spell(self, string, action):
        external, write = action
        if external is not None:
            string[: self.digits] = self.spellings[external]
        if write is not None:
            string[self.digits : self.digits + self.bits] = write
        if self.exclusive:
            string[-1] = "e" if write is None else "i"

    def carry_out(self, action, register):
        external, write = action
        if write:
            register = "".join(old if new == "#" else new for old, new in zip(register, write, strict=True))
        return -1 if external in (None, self.moves) else external, register

    def text(self, string):
        external, write = self.meaning(string)
        if not self.bits:
            return external
        return f"{'null' if external in (None, self.moves) else external},{write or '#' * self.bits}"


class NaiveZCS(Modes):
    def __init__(self, params, spaces, seed):
        self.p, self.spaces, self.chance = params, spaces, Chance(seed)
        form = NaiveTernary if params.conditions == "ternary" else NaiveTrees
        self.conditions, self.actions = form(params, spaces.bits, self.chance), NaiveActions(params, spaces.actions)
        self.population = [self.new_classifier(params.initial_strength) for _ in range(params.population_size)]
        self.previous, self.register = [], "0" * params.memory_bits
        self.steps, self.energy, self.trend = 0, params.initial_energy, 0.0

    def new_classifier(self, strength, message=None):
        condition = self.conditions.new(message)
        return Classifier(condition, [self.chance.one_of(alphabet) for alphabet in self.actions.alphabets], strength)

    def matching(self):
        return [c for c in self.population if self.conditions.matches(c.condition, self.message)]

    def advocates(self, action):
        return [c for c in self.match_set if self.actions.meaning(c.action) == action]

    def action_totals(self):
        actions = dict.fromkeys(self.actions.meaning(c.action) for c in self.match_set)
        return {action: total(self.advocates(action)) for action in actions}

    def act(self, observation):
        self.message = self.spaces.to_bits(observation) + self.register
        self.match_set = self.matching()
        for _ in range(100 if self.covers() else 0):
            mean = total(self.population) / len(self.population)
            if self.match_set and total(self.match_set) >= self.p.phi * mean:
                break
            self.create(mean)
        if not self.match_set:
            self.action_set = []
            return self.chance.below(self.spaces.actions)
        action = self.select() if self.mode == EXPLORE else self.strongest()
        if not self.advocates(action):
            self.create(self.p.absent_strength, action)
        self.action_set = self.advocates(action)
        external, self.register = self.actions.carry_out(action, self.register)
        return external

    def create(self, strength, action=None):
        victim = self.chance.roulette(self.population, [1 / c.strength for c in self.population])
        new = self.new_classifier(strength, self.message)
        new.niche_size = len(self.match_set) + 1
        if action:
            self.actions.spell(new.action, action)
        self.replace(victim, new)
        self.match_set = self.matching()

    def replace(self, victim, new):
        self.population[self.population.index(victim)] = new
        self.previous = [c for c in self.previous if c is not victim]

    def by_strength(self, classifiers):
        return self.chance.roulette(classifiers, [c.strength for c in classifiers])

    def temperature(self):
        p = self.p
        if p.selection == "boltzmann":
            height = (1 - p.cooling) ** self.steps
        else:
            height = self.energy / (self.energy + p.initial_energy)
            if p.energy_response == "alarm":
                height = max(height, -self.trend / p.step_cost)
        return p.min_temperature + (p.temperature - p.min_temperature) * height

    def select(self):
        if self.p.selection == "roulette":
            return self.actions.meaning(self.by_strength(self.match_set).action)
        totals = self.action_totals()
        absent = [action for action in self.actions.all if action not in totals and self.p.absent_actions]
        strengths = [*totals.values()] + [self.p.absent_strength] * len(absent)
        weights = [math.exp((strength - max(strengths)) / self.temperature()) for strength in strengths]
        action = self.chance.roulette([*totals, *absent], weights)
        return action if action in totals else self.chance.one_of(absent)

    def strongest(self):
        totals = self.action_totals()
        return max((action for action in self.actions.all if action in totals), key=totals.get)

    def learn(self, reward, observation, terminated, truncated):
        if self.mode != FROZEN and self.match_set:
            self.reinforce(reward)
        self.previous = list(self.action_set)
        if terminated or truncated:
            self.previous, self.register = [], "0" * self.p.memory_bits
        if self.mode != EXPLORE:
            return
        self.steps += 1
        self.energy = max(0.0, self.energy + reward - self.p.step_cost)
        self.trend += self.p.trend_rate * (reward - self.p.step_cost - self.trend)
        self.discover()

    def reinforce(self, reward):
        p = self.p
        bucket = p.beta * (max(self.action_totals().values()) if p.credit == "qbb" else total(self.action_set))
        for c in self.action_set:
            c.strength = max(FLOOR, c.strength * (1 - p.beta)) + p.beta * reward / len(self.action_set)
        if p.tax_order == "early":
            self.tax()
        for c in self.previous:
            c.strength += min(p.gamma * bucket, CEILING) / len(self.previous)
        if p.tax_order == "last":
            self.tax()

    def tax(self):
        for c in self.match_set:
            if c not in self.action_set:
                c.strength = max(FLOOR, c.strength * (1 - self.p.tau))

    def discover(self):
        p = self.p
        for c in self.match_set:
            c.niche_size += p.niche_size_rate * (len(self.match_set) - c.niche_size)
        in_niche = p.rho_niche > 0 and self.chance.uniform() < p.rho_niche
        panmictic = p.rho > 0 and self.chance.uniform() < p.rho / 2
        if in_niche:
            niche = self.match_set if p.niche_set == "match" else self.action_set
            self.genetic_algorithm(niche, p.niche_deletion)
        if panmictic:
            self.genetic_algorithm(self.population, "inverse_strength")

    def genetic_algorithm(self, candidates, deletion):
        offspring = []
        for parent in [self.by_strength(candidates), self.by_strength(candidates)]:
            parent.strength = max(FLOOR, parent.strength / 2)
            offspring.append(Classifier(parent.condition, list(parent.action), parent.strength, parent.niche_size))
        if len(candidates) > 1 and self.chance.uniform() < self.p.chi:
            self.conditions.cross(*offspring)
            offspring[0].strength = offspring[1].strength = total(offspring) / 2
        for child in offspring:
            child.condition = self.conditions.mutated(child.condition)
            self.chance.mutate(child.action, self.actions.alphabets, self.p.mu)

        within = deletion == "within_niche" and len(self.match_set) > 2
        survivors = list(self.match_set if within else self.population)
        for child in offspring:
            weights = [c.niche_size if deletion == "niche_size" else 1 / c.strength for c in survivors]
            victim = self.chance.roulette(survivors, weights)
            survivors.remove(victim)
            self.replace(victim, child)

    def rule_texts(self):
        return [(self.conditions.text(c.condition), self.actions.text(c.action)) for c in self.population]
