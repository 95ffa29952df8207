"""ACS2 as docs/acs2.md describes it, on tuples and sets. It shares nothing with the engine but the order of draws.

None stands for #.
"""

import itertools
from dataclasses import dataclass, field, replace

from lcs_core.interfaces import EXPLORE, FROZEN

from .zcs_chance import Chance


@dataclass(eq=False)
class Classifier:
    condition: list
    action: int
    effect: list
    quality: float = 0.5
    reward: float = 0.0
    interval: float = 0.0
    last_use: int = 0
    stamp: int = 0
    numerosity: int = 1
    experience: int = 0
    mark: dict = field(default_factory=dict)  # by feature, the set of values
    slot: int = -1  # it decides the order of the population

    def matches(self, situation):
        return all(wanted in (None, value) for wanted, value in zip(self.condition, situation, strict=True))

    def specified(self):
        return [feature for feature, value in enumerate(self.condition) if value is not None]


def change_between(before, after):
    return [None if old == new else new for old, new in zip(before, after, strict=True)]


class NaiveACS2:
    def __init__(self, params, spaces, seed):
        self.p, self.spaces, self.chance = params, spaces, Chance(seed)
        self.population, self.action_set = [], []
        self.mode, self.time, self.peak = EXPLORE, 0, 0

    def set_episode_mode(self, mode):
        self.mode = mode

    def values(self, situation):
        values = {}
        for rule in self.population:
            if rule.matches(situation) and any(value is not None for value in rule.effect):
                values.setdefault(rule.action, []).append(rule.quality * rule.reward)
        return {action: max(products) for action, products in values.items()}

    def act(self, observation):
        self.situation, actions = observation, range(self.spaces.actions)
        if self.mode == EXPLORE and self.p.epsilon > 0 and self.chance.uniform() < self.p.epsilon:
            is_biased = self.p.exploration_bias > 0 and self.chance.uniform() < self.p.exploration_bias
            self.action = self.biased_action(observation) if is_biased else self.chance.one_of(actions)
        else:
            values = self.values(observation)
            best = [action for action in actions if values.get(action) == max(values.values(), default=None)]
            self.action = best[0] if len(best) == 1 else self.chance.one_of(best)
        self.action_set = [rule for rule in self.population if rule.action == self.action and rule.matches(observation)]
        return self.action

    def biased_action(self, situation):
        match_set, actions = [rule for rule in self.population if rule.matches(situation)], range(self.spaces.actions)
        if unknown := set(actions) - {rule.action for rule in match_set}:
            return max(unknown)
        if self.chance.uniform() < 0.5:
            return min(match_set, key=lambda rule: rule.last_use).action

        def knowledge(action):
            advocates, total = [rule for rule in match_set if rule.action == action], 0.0
            for rule in advocates:  # `sum` would round differently
                total += rule.quality * rule.numerosity
            return total / sum(rule.numerosity for rule in advocates)

        return min(actions, key=knowledge)

    def learn(self, reward, observation, terminated, truncated):
        if self.mode == FROZEN:
            return
        if self.mode == EXPLORE:
            self.anticipate(change_between(self.situation, observation))
        ahead = 0.0 if terminated else max(self.values(observation).values(), default=0.0)
        for rule in self.action_set:
            rule.reward += self.p.beta * (reward + self.p.gamma * ahead - rule.reward)
        if self.mode == EXPLORE:
            size = sum(rule.numerosity for rule in self.action_set)
            mean_stamp = sum(rule.stamp * rule.numerosity for rule in self.action_set) / size
            if self.p.generalization and self.time - mean_stamp > self.p.theta_ga:
                for rule in self.action_set:
                    rule.stamp = self.time
                self.generalize()
            self.peak = max(self.peak, len(self.population))
            self.time += 1

    def anticipate(self, change):
        judged = list(self.action_set)
        for rule in judged:
            rule.experience += 1
            rule.interval += max(self.p.beta, 1 / rule.experience) * (self.time - rule.last_use - rule.interval)
            rule.last_use = self.time
            child = self.was_right(rule) if rule.effect == change else self.was_wrong(rule, change)
            if child:
                child.quality = max(child.quality, 0.5)
                self.offer(child)
        if not any(rule.effect == change for rule in judged):
            condition = [None if new is None else old for old, new in zip(self.situation, change, strict=True)]
            self.offer(self.copy_of(Classifier(condition, self.action, change)))

    def copy_of(self, rule):
        fresh = {"numerosity": 1, "experience": 0, "mark": {}, "last_use": self.time, "stamp": self.time}
        return replace(rule, condition=list(rule.condition), **fresh)

    def was_right(self, rule):
        unseen = [feature for feature, values in rule.mark.items() if self.situation[feature] not in values]
        several = [feature for feature, values in rule.mark.items() if len(values) > 1]
        added = [self.chance.one_of(unseen)] if unseen else several
        if not added:
            rule.quality += self.p.beta * (1 - rule.quality)
            return None
        child = self.copy_of(rule)
        if self.p.u_max is not None:
            self.keep_to_limit(child, added)
        for feature in added:
            child.condition[feature] = self.situation[feature]
        return child

    def keep_to_limit(self, child, added):
        unchanging = [feature for feature in child.specified() if child.effect[feature] is None]

        def free_one():
            child.condition[unchanging.pop(self.chance.below(len(unchanging)))] = None

        was_at_limit = len(unchanging) >= self.p.u_max
        while len(unchanging) >= self.p.u_max:
            free_one()
        while len(unchanging) + len(added) > self.p.u_max:
            if was_at_limit and unchanging and self.chance.uniform() < 0.5:
                free_one()
            else:
                added.remove(self.chance.one_of(added))

    def was_wrong(self, rule, change):
        rule.quality -= self.p.beta * rule.quality
        for feature, wanted in enumerate(rule.condition):
            if wanted is None:
                rule.mark.setdefault(feature, set()).add(self.situation[feature])
        if rule.quality < self.p.theta_i:
            self.remove(rule)
        if any(anticipated not in (None, seen) for anticipated, seen in zip(rule.effect, change, strict=True)):
            return None
        child = self.copy_of(rule)
        child.effect = change
        for feature, new in enumerate(change):
            if new is not None and (rule.effect[feature] is None or self.p.corrected_child == "changed"):
                child.condition[feature] = self.situation[feature]
        return child

    def host_for(self, child):
        alike = [rule for rule in self.action_set if rule.effect == child.effect]
        subsumers = [
            rule
            for rule in alike
            if rule.experience > self.p.theta_exp
            and rule.quality > self.p.theta_r
            and not rule.mark
            and len(rule.specified()) < len(child.specified())
        ]
        equals = [rule for rule in alike if rule.condition == child.condition]
        return min(subsumers or equals, key=lambda rule: len(rule.specified()), default=None)

    def offer(self, child):
        if host := self.host_for(child):
            host.quality += self.p.beta * (1 - host.quality)
        else:
            self.add(child)

    def generalize(self):
        weights = [rule.quality**3 * rule.numerosity for rule in self.action_set]
        one, other = children = [self.copy_of(self.chance.roulette(self.action_set, weights)) for _ in range(2)]
        for child in children:
            for feature in child.specified():
                if self.chance.uniform() < self.p.mu:
                    child.condition[feature] = None
        if one.effect == other.effect and self.chance.uniform() < self.p.chi:
            cuts = list(range(len(self.situation) + 1))
            cut = self.chance.one_of(cuts)
            part = slice(*sorted((cut, self.chance.one_of(cuts[cut + 1 :] + cuts[:cut]))))
            one.condition[part], other.condition[part] = other.condition[part], one.condition[part]
            one.quality = other.quality = (one.quality + other.quality) / 2
            one.reward = other.reward = (one.reward + other.reward) / 2
        children = [child for child in children if child.specified()]
        if self.p.equal_children == "one" and (one.condition, one.effect) == (other.condition, other.effect):
            children = children[:1]
        while sum(rule.numerosity for rule in self.action_set) + len(children) > self.p.theta_as:
            self.hold_tournament()
        for child in children:
            child.quality /= 2
            if (host := self.host_for(child)) is None:
                self.add(child)
            elif not host.mark:
                host.numerosity += 1

    def hold_tournament(self):
        entrants = [rule for rule in self.action_set if self.chance.uniform() >= (2 / 3) ** rule.numerosity]
        if not entrants:
            return
        loser = entrants[0]
        for rule in entrants[1:]:
            is_close = abs(rule.quality - loser.quality) <= 0.1
            is_weaker = (bool(rule.mark), rule.interval) > (bool(loser.mark), loser.interval)
            if is_weaker if is_close else rule.quality < loser.quality:
                loser = rule
        loser.numerosity -= 1
        if loser.numerosity == 0:
            self.remove(loser)

    def add(self, rule):
        taken = {other.slot for other in self.population}
        rule.slot = next(slot for slot in itertools.count() if slot not in taken)
        self.population.insert(rule.slot, rule)
        self.action_set.append(rule)

    def remove(self, rule):
        self.population.remove(rule)
        self.action_set.remove(rule)
