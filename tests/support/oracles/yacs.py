"""YACS in plain Python, written to be read and not to be fast. It shares only the random stream with the engine.

`NaiveYACS(params)` is an algorithm, so `lcs_core.run(NaiveYACS(YACS()), environment, budget, seed)` runs or times it.
Patterns are tuples in which None stands for #, and covers are sets of situations.
"""

import functools
from dataclasses import dataclass, field

from lcs_core import EXPLORE, FROZEN, Rule
from lcs_core.primitives.rng import Purpose, stream
from support.oracles.modes import Modes


def matches(condition, situation):
    return all(wanted is None or wanted == value for wanted, value in zip(condition, situation, strict=True))


def desired_effect(before, after):
    return tuple(None if old == new else new for old, new in zip(before, after, strict=True))


def with_value(pattern, feature, value):
    return (*pattern[:feature], value, *pattern[feature + 1 :])


def moved(estimate, target, rate):
    estimate += rate * (target - estimate)
    return estimate if estimate > 1e-200 else 0.0


@dataclass(eq=False)
class Classifier:
    condition: tuple
    effect: tuple
    trace: list = field(default_factory=list)  # True for a good mark
    last: dict = field(default_factory=dict)  # the latest situation with each kind of mark

    def __post_init__(self):
        self.reset_estimates()

    def reset_estimates(self):
        self.i_s = {feature: 0.5 for feature, value in enumerate(self.condition) if value is None}
        self.i_g = {feature: 0.5 for feature, value in enumerate(self.condition) if value is not None}

    @property
    def balance(self):
        return self.trace.count(True) - self.trace.count(False)


@dataclass(frozen=True)
class NaiveYACS:
    params: object

    def build(self, spaces, seed):
        return NaiveAgent(self.params, spaces, seed)


class NaiveAgent(Modes):
    def __init__(self, params, spaces, seed):
        self.p, self.spaces, self.rng = params, spaces, stream(seed, Purpose.AGENT)
        self.lists = [[] for _ in range(spaces.actions)]
        self.known = {}  # P, in the order of first occurrence; the values are V
        self.cover = functools.cache(lambda condition: {s for s in self.known if matches(condition, s)})
        self.rewards, self.endings, self.ended = {}, {}, {}
        self.arrived_with, self.lowest_reward, self.next_backup, self.solution = 0.0, 0.0, 0, None

    def set_episode_mode(self, mode):
        self.mode = mode
        if mode != EXPLORE:
            self.plan = self.solve()

    def act(self, observation):
        self.situation = tuple(observation)
        if self.mode != EXPLORE:
            q = self.q(self.situation, dict.fromkeys(self.known, 0.0) | self.plan)
            self.action = q.index(max(q))
            if not self.covers() and not any(self.predict(self.situation, action) for action in range(len(q))):
                self.action = self.rng.below(len(q))
        elif self.p.exploration == "epsilon_greedy" and self.rng.uniform() >= self.p.epsilon:
            self.action = self.highest(dict(enumerate(self.q(self.situation, self.known))))
        else:
            self.action = self.rng.below(self.spaces.actions)
        return self.action

    def learn(self, reward, observation, terminated, truncated):
        if self.mode == FROZEN:
            return
        s, result, self.solution = self.situation, tuple(observation), None
        self.classifiers, self.desired = self.lists[self.action], desired_effect(s, result)
        if s not in self.known and len(self.known) < self.p.max_situations:
            self.known[s], self.rewards[s] = 0.0, self.arrived_with
            self.cover.cache_clear()
        for classifier in self.matching():
            self.mark(classifier, classifier.effect == self.desired)
        self.update_i_g()
        if self.covers() and not any(classifier.effect == self.desired for classifier in self.matching()):
            self.cover_effect()
        self.classifiers[:] = [c for c in self.classifiers if c.trace != [False] * self.p.trace_length]
        if self.mode == EXPLORE:
            self.discover()
        self.note_outcome(reward, result, terminated, truncated)
        if self.p.exploration == "epsilon_greedy":
            self.back_up()

    def discover(self):
        self.specialize()
        if self.p.generalization:
            self.generalize()
            if self.p.merging:
                self.merge()
            self.prune()

    def matching(self):
        return [classifier for classifier in self.classifiers if matches(classifier.condition, self.situation)]

    def highest(self, scores):
        best = sorted(key for key in scores if scores[key] == max(scores.values()))
        return best[self.rng.below(len(best))] if len(best) > 1 else best[0]

    def add(self, classifier):
        if sum(map(len, self.lists)) < self.p.max_classifiers:
            self.classifiers.append(classifier)

    def conflicts(self, condition):
        others = (self.cover(c.condition) for c in self.classifiers if c.effect != self.desired)
        return bool(self.cover(condition) & set().union(*others))

    def mark(self, classifier, good):
        opposite = classifier.last.get(not good)
        if opposite is not None:
            for feature, estimate in classifier.i_s.items():
                differs = opposite[feature] != self.situation[feature]
                classifier.i_s[feature] = moved(estimate, differs, self.p.specialization_rate)
        classifier.trace = [*classifier.trace, good][-self.p.trace_length :]
        classifier.last[good] = self.situation

    def update_i_g(self):
        for c in self.classifiers:
            missed = [feature for feature in c.i_g if c.condition[feature] != self.situation[feature]]
            if len(missed) == 1:
                c.i_g[missed[0]] = moved(c.i_g[missed[0]], c.effect == self.desired, self.p.generalization_rate)

    def cover_effect(self):
        if matching := self.matching():
            condition = matching[self.rng.below(len(matching))].condition
        elif not self.classifiers:
            condition = (None,) * len(self.situation)
        else:
            condition, untried = self.situation, list(range(len(self.situation)))
            while untried:
                drawn = self.rng.below(len(untried))
                untried[drawn], untried[-1] = untried[-1], untried[drawn]
                wider = with_value(condition, untried.pop(), None)
                condition = condition if self.conflicts(wider) else wider
        self.add(Classifier(condition, self.desired, [True], {True: self.situation}))

    def specialize(self):
        groups = {}
        for classifier in self.matching():
            groups.setdefault(classifier.condition, []).append(classifier)
        for condition, group in groups.items():
            oscillating = [len(c.trace) == self.p.trace_length and len(set(c.trace)) == 2 for c in group]
            if None in condition and {"all": all, "any": any}[self.p.split_when](oscillating):
                scores = dict.fromkeys(group[0].i_s, 0.0)
                for classifier in group if self.p.specialization_choice == "estimate" else ():
                    for feature in scores:
                        scores[feature] += classifier.i_s[feature]  # sum() rounds differently from Python 3.12 on
                feature = self.highest(scores)
                for classifier in group:
                    self.mutspec(classifier, feature)

    def mutspec(self, parent, feature):
        for value in dict.fromkeys(s[feature] for s in self.known if matches(parent.condition, s)):
            condition = with_value(parent.condition, feature, value)
            exists = any((c.condition, c.effect) == (condition, parent.effect) for c in self.classifiers)
            if value != parent.effect[feature] and not exists:
                self.add(Classifier(condition, parent.effect))
        self.classifiers.remove(parent)

    def generalize(self):
        for c in self.classifiers:
            scores = c.i_g if self.p.generalization_choice == "estimate" else dict.fromkeys(c.i_g, 1.0)
            if c.effect == self.desired and scores and max(scores.values()) >= 0.5:
                feature = self.highest(scores)
                wider = with_value(c.condition, feature, None)
                if not self.conflicts(wider):
                    c.condition, c.i_s[feature] = wider, 0.5
                    del c.i_g[feature]

    def merge(self):
        members = [c for c in self.classifiers if c.effect == self.desired]
        if len(members) < 2:
            return
        first = self.rng.below(len(members))
        one, other = members[first], (members[first + 1 :] + members[:first])[self.rng.below(len(members) - 1)]
        covered = self.cover(one.condition) | self.cover(other.condition)
        if covered and one.trace == other.trace == [True] * self.p.trace_length:
            shared = tuple(values[0] if len(set(values)) == 1 else None for values in zip(*covered, strict=True))
            if not self.conflicts(shared):
                one.condition = shared
                one.reset_estimates()

    def prune(self):
        if self.p.pruning == "overlap":
            self.remove_where(lambda own, others: any(own <= other or own & other for other in others))
        else:
            self.remove_where(lambda own, others: any(own <= other for other in others))
        if self.p.pruning == "union":
            self.remove_where(lambda own, others: others and own <= set().union(*others))

    def remove_where(self, is_redundant):
        members = [c for c in reversed(self.classifiers) if c.effect == self.desired]
        for c in sorted(members, key=lambda c: c.condition.count(None)):
            if is_redundant(self.cover(c.condition), [self.cover(o.condition) for o in members if o is not c]):
                members.remove(c)
                self.classifiers.remove(c)

    def note_outcome(self, reward, result, terminated, truncated):
        if self.situation in self.known:
            self.ended[self.situation, self.action] = terminated
        if terminated and (result in self.endings or len(self.endings) < self.p.max_situations):
            self.endings[result] = reward
        elif not terminated and result in self.known:
            self.rewards[result] = reward
        self.arrived_with = 0.0 if terminated or truncated else reward
        self.lowest_reward = min(self.lowest_reward, reward)

    def predict(self, situation, action):
        """The expected next situation, and whether it ends the episode; None without a prediction."""
        options = []
        for c in self.lists[action]:
            if matches(c.condition, situation):
                result = tuple(old if new is None else new for old, new in zip(situation, c.effect, strict=True))
                if result in self.known or result in self.endings:
                    options.append((c.balance, result))
        if not options:
            return None
        _, result = max(options, key=lambda option: option[0])
        return result, result in self.endings and (result not in self.known or self.ended.get((situation, action)))

    def worth(self, prediction, values):
        if prediction is None:
            return 0.0 if values is self.known else self.lowest_reward / (1 - self.p.gamma)
        result, ends = prediction
        return self.endings[result] if ends else self.rewards[result] + self.p.gamma * values[result]

    def q(self, situation, values):
        return [self.worth(self.predict(situation, action), values) for action in range(self.spaces.actions)]

    def back_up(self):
        due = [self.situation] if self.situation in self.known else []
        for _ in range(self.p.planning_steps):
            self.next_backup = self.next_backup % len(self.known) + 1
            due.append(list(self.known)[self.next_backup - 1])
        for situation in due:
            self.known[situation] = max(self.q(situation, self.known))

    def solve(self):
        predictions = {s: [self.predict(s, action) for action in range(self.spaces.actions)] for s in self.known}
        values = dict.fromkeys(self.known, 0.0)
        while True:
            before = dict(values)
            for s in values:
                values[s] = max(self.worth(prediction, values) for prediction in predictions[s])
            if all(abs(values[s] - before[s]) <= 1e-9 * abs(values[s]) for s in values):
                return values

    def greedy(self, observation):
        self.solution = self.solution or self.solve()
        q = self.q(tuple(observation), self.solution)
        return q.index(max(q))

    def rules(self):
        separator = " " if max(self.spaces.features) > 10 else ""

        def text(pattern):
            return separator.join("#" if value is None else str(value) for value in pattern)

        return [
            Rule(text(c.condition), action, float(c.balance), text(c.effect))
            for action, classifiers in enumerate(self.lists)
            for c in classifiers
        ]

    def knowledge(self, transitions):
        """The share of (situation, action, result) triples that are matched, by reliable, right classifiers only."""
        known = 0
        for situation, action, result in transitions:
            matching = [c for c in self.lists[action] if matches(c.condition, situation)]
            sound = ([True] * self.p.trace_length, desired_effect(situation, result))
            known += bool(matching) and all((c.trace, c.effect) == sound for c in matching)
        return known / len(transitions)
