"""XCS as docs/xcs.md describes it, on strings and lists. It shares nothing with the engine but the order of draws."""

import copy
import itertools
from dataclasses import dataclass

from lcs_core.interfaces import EXPLORE, FROZEN

from .modes import Modes
from .xcs_conditions import naive_conditions
from .zcs_chance import Chance


@dataclass(eq=False)
class Classifier:
    condition: str | tuple
    action: int
    prediction: float
    error: float
    fitness: float
    stamp: int
    set_size: float = 1.0
    numerosity: int = 1
    experience: int = 0
    right: int = 0  # for UCS
    slot: int = -1  # it decides the order of the population


class NaiveXCS(Modes):
    def __init__(self, params, spaces, seed):
        self.p, self.spaces, self.chance = params, spaces, Chance(seed)
        self.kind = naive_conditions(params, spaces, self.chance)
        self.population, self.action_set, self.previous_set = [], [], []
        self.previous, self.condenses = None, False
        self.mode, self.time, self.uncovered = EXPLORE, 0, 0
        self.errors = {True: [], False: []}  # by whether the episode explored

    def act(self, observation):
        self.bits = self.kind.read(observation)
        match_set = self.match_and_cover(self.bits)
        self.values = self.prediction_array(match_set)
        actions = range(self.spaces.actions)
        if self.mode == EXPLORE and self.p.p_explore > 0 and self.chance.uniform() < self.p.p_explore:
            self.action = self.chance.one_of(actions)
        else:
            best = max(self.values.values(), default=None)
            self.action = self.any_of([action for action in actions if self.values.get(action) == best])
        self.action_set = [rule for rule in match_set if rule.action == self.action]
        return self.action

    def learn(self, reward, observation, terminated, truncated):
        is_single_step = terminated and not self.previous
        if self.previous:
            self.reinforce(max(self.values.values(), default=0.0))
        self.previous_set, self.action_set = self.action_set, []
        self.previous = self.bits, self.values.get(self.action), reward
        if terminated or truncated:
            ahead = {}
            if not terminated and self.p.truncation == "bootstrap":
                ahead = self.prediction_array(self.match_and_cover(self.kind.read(observation)))
            is_skipped = is_single_step and self.mode != EXPLORE and not self.p.single_step_updates
            self.reinforce(max(ahead.values(), default=0.0), is_skipped)
            self.previous, self.previous_set = None, []
        self.time += self.mode == EXPLORE

    def condense(self):
        self.condenses = True

    def any_of(self, options):
        return options[0] if len(options) == 1 else self.chance.one_of(options)

    def match_and_cover(self, bits):
        p = self.p
        for attempts_left in range(10 * self.spaces.actions, -1, -1):
            match_set = [rule for rule in self.population if self.kind.matches(rule.condition, bits)]
            missing = sorted(set(range(self.spaces.actions)) - {rule.action for rule in match_set})
            if not missing or attempts_left == 0 or not self.covers():
                break
            action = self.chance.one_of(missing)
            condition = self.kind.cover(bits)
            self.add(Classifier(condition, action, p.initial_prediction, p.initial_error, p.initial_fitness, self.time))
            self.delete()
        self.uncovered += bool(missing)
        return match_set

    def prediction_array(self, match_set):
        weighted, fitness = {}, {}
        for rule in match_set:
            weighted[rule.action] = weighted.get(rule.action, 0.0) + rule.fitness * rule.prediction
            fitness[rule.action] = fitness.get(rule.action, 0.0) + rule.fitness
        return {action: weighted[action] / fitness[action] for action in fitness}

    def reinforce(self, ahead, is_skipped=False):
        bits, value, reward = self.previous
        target, action_set = reward + self.p.gamma * ahead, self.previous_set
        if value is not None:
            self.errors[self.mode == EXPLORE].append(abs(target - value))
        if self.mode == FROZEN or is_skipped or not action_set:
            return
        self.update(action_set, target)
        if self.p.action_set_subsumption:
            self.subsume_in(action_set)
        if self.mode == EXPLORE:
            self.discover(action_set, bits)
            self.delete()

    def discover(self, action_set, bits):
        size = sum(rule.numerosity for rule in action_set)
        if self.time - sum(rule.stamp * rule.numerosity for rule in action_set) / size <= self.p.theta_ga:
            return
        for rule in action_set:
            rule.stamp = self.time
        if self.condenses:
            for parent in [self.roulette(action_set), self.roulette(action_set)]:
                parent.numerosity += 1
        else:
            self.breed(action_set, bits)

    def weight(self, rule):
        """The fitness of all its copies together."""
        return rule.fitness

    def roulette(self, action_set):
        return self.chance.roulette(action_set, [self.weight(rule) for rule in action_set])

    def start_child(self, child):
        child.fitness /= child.numerosity if self.p.child_fitness == "micro" else 1
        child.error *= self.p.child_error

    def update(self, action_set, target):
        size = sum(rule.numerosity for rule in action_set)
        fitness = sum(rule.fitness for rule in action_set)
        for rule in action_set:
            rule.experience += 1
            rate = max(self.p.beta, 1 / rule.experience)
            prediction_rate = self.p.beta * rule.fitness / fitness if self.p.gradient_descent else rate
            if self.p.first_update == "prediction":
                rule.prediction += prediction_rate * (target - rule.prediction)
            rule.error += rate * (abs(target - rule.prediction) - rule.error)
            if self.p.first_update == "error":
                rule.prediction += prediction_rate * (target - rule.prediction)
            rule.set_size += rate * (size - rule.set_size)
        total = sum(self.accuracy(rule) * rule.numerosity for rule in action_set)
        for rule in action_set:
            rule.fitness = (1 - self.p.beta) * rule.fitness + self.p.beta * self.accuracy(
                rule
            ) * rule.numerosity / total

    def accuracy(self, rule):
        p = self.p
        return 1.0 if rule.error < p.epsilon_0 else max(p.alpha * (rule.error / p.epsilon_0) ** -p.nu, 1e-200)

    def could_subsume(self, rule):
        return rule.experience > self.p.theta_sub and rule.error < self.p.epsilon_0

    def subsumes(self, rule, child):
        is_able = rule.action == child.action and self.could_subsume(rule)
        return is_able and self.kind.is_more_general(rule.condition, child.condition)

    def subsume_in(self, action_set):
        if able := [rule for rule in action_set if self.could_subsume(rule)]:
            most = max(self.kind.generality(rule.condition) for rule in able)
            subsumer = self.any_of([rule for rule in able if self.kind.generality(rule.condition) == most])
            for rule in [rule for rule in action_set if self.kind.is_more_general(subsumer.condition, rule.condition)]:
                subsumer.numerosity += rule.numerosity
                self.remove(rule)

    def parent(self, action_set):
        if self.p.parent_selection == "roulette":
            return self.roulette(action_set)
        winner = None
        while winner is None:
            for rule in action_set:
                leads = winner is None or self.weight(rule) / rule.numerosity > self.weight(winner) / winner.numerosity
                if leads and self.chance.uniform() >= (1 - self.p.tournament_share) ** rule.numerosity:
                    winner = rule
        return winner

    def breed(self, action_set, bits):
        parents = [self.parent(action_set), self.parent(action_set)]
        children = [copy.copy(parent) for parent in parents]
        for child in children:
            self.start_child(child)
            child.numerosity, child.experience = 1, 0
        if self.chance.uniform() < self.p.chi:
            self.cross(*children)
        for child in children:
            child.fitness *= 0.1
            self.mutate(child, bits)
            self.insert(child, parents, action_set)

    def cross(self, one, other):
        one.condition, other.condition = self.kind.cross(one.condition, other.condition)
        for name in ("prediction", "error", "fitness"):
            mean = (getattr(one, name) + getattr(other, name)) / 2
            setattr(one, name, mean)
            setattr(other, name, mean)

    def mutate(self, child, bits):
        child.condition = self.kind.mutate(child.condition, bits)
        if self.spaces.actions > 1 and self.chance.uniform() < self.p.mu:
            child.action = self.chance.one_of([*range(child.action + 1, self.spaces.actions), *range(child.action)])

    def insert(self, child, parents, action_set):
        hosts = []
        if self.p.ga_subsumption:
            hosts = [parent for parent in parents if self.subsumes(parent, child)][:1]
            others = {"parents": [], "action_set": action_set, "population": self.population}[self.p.subsumers]
            hosts = hosts or [rule for rule in others if self.subsumes(rule, child)]
        if not hosts:
            hosts = [
                rule for rule in self.population if (rule.condition, rule.action) == (child.condition, child.action)
            ]
        if hosts:
            self.any_of(hosts).numerosity += 1
        else:
            self.add(child)

    def add(self, rule):
        taken = {other.slot for other in self.population}
        rule.slot = next(slot for slot in itertools.count() if slot not in taken)
        self.population.insert(rule.slot, rule)

    def remove(self, rule):
        for members in (self.population, self.action_set, self.previous_set):
            if rule in members:
                members.remove(rule)

    def vote(self, rule, mean):
        vote, fitness = rule.set_size * rule.numerosity, self.weight(rule) / rule.numerosity
        return vote * mean / fitness if rule.experience >= self.p.theta_del and fitness < self.p.delta * mean else vote

    def delete(self):
        while (size := sum(rule.numerosity for rule in self.population)) > self.p.population_size:
            mean = sum(self.weight(rule) for rule in self.population) / size
            rule = self.chance.roulette(self.population, [self.vote(rule, mean) for rule in self.population])
            rule.numerosity -= 1
            if rule.numerosity == 0:
                self.remove(rule)
