"""UCS as docs/ucs.md describes it. As in the engine, what it shares with XCS comes from there."""

from collections import Counter

from lcs_core.interfaces import EXPLORE

from .xcs import Classifier, NaiveXCS


class NaiveUCS(NaiveXCS):
    """A rule's `fitness` is F, and `prediction` its accuracy."""

    def __init__(self, params, spaces, seed):
        super().__init__(params, spaces, seed)
        self.classes = Counter()

    def weight(self, rule):
        return rule.fitness if self.p.fitness_sharing else rule.fitness * rule.numerosity

    def could_subsume(self, rule):
        return rule.experience > self.p.theta_sub and rule.prediction > self.p.accuracy_0

    def act(self, observation):
        self.situation = self.kind.read(observation)
        self.match_set = [rule for rule in self.population if self.kind.matches(rule.condition, self.situation)]
        votes = Counter()
        for rule in self.match_set:
            votes[rule.action] += self.weight(rule)
        self.uncovered += not votes
        self.votes = votes or self.classes
        return max(range(self.spaces.actions), key=lambda action: self.votes[action])

    def learn(self, reward, observation, terminated, truncated):
        pass

    def learn_label(self, label):
        if self.mode != EXPLORE:
            return
        self.classes[label] += 1
        self.action_set = correct_set = [rule for rule in self.match_set if rule.action == label]
        if not correct_set:
            self.add(rule := Classifier(self.kind.cover(self.situation), label, 0, 1, 0.01, self.time))
            self.match_set.append(rule)
            correct_set.append(rule)
        self.update_both(correct_set)
        if self.p.correct_set_subsumption:
            self.subsume_in(correct_set)
        self.discover(correct_set, self.situation)
        self.delete()
        self.time += 1

    def update_both(self, correct_set):
        p, size = self.p, sum(rule.numerosity for rule in correct_set)
        for rule in self.match_set:
            rule.experience += 1
            rule.right += rule in correct_set
            rule.prediction = rule.right / rule.experience
        for rule in correct_set:
            rule.set_size += max(p.beta, 1 / rule.right) * (size - rule.set_size)
        if not p.fitness_sharing:
            for rule in self.match_set:
                rule.fitness = max(rule.prediction**p.nu, 1e-12)
            return
        shares = {rule: self.accuracy(rule) * rule.numerosity for rule in correct_set}
        for rule in self.match_set:
            rule.fitness += p.beta * (shares.get(rule, 0) / sum(shares.values()) - rule.fitness)
            rule.fitness = max(rule.fitness, 1e-12 * rule.numerosity)

    def accuracy(self, rule):
        p = self.p
        return 1 if rule.prediction > p.accuracy_0 else p.alpha * max((rule.prediction / p.accuracy_0) ** p.nu, 1e-12)

    def start_child(self, child):
        child.fitness, child.right = self.weight(child) / child.numerosity, 0
