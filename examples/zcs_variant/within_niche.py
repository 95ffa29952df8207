from dataclasses import dataclass
from typing import NamedTuple

from lcs_core import ZCS
from lcs_core.compiled import compiled, zcs_with


@compiled
class WithinNiche(NamedTuple):  # both GAs of ZCS; the niche GA deletes from [M], as niche_deletion=within_niche does
    rates: tuple[float, float]  # calls per step: of the niche GA, and of the panmictic one
    chi: float

    def discover(self, zcs):
        due = zcs.rng.uniform() < self.rates[0], self.rates[1] > 0 and zcs.rng.uniform() < self.rates[1]
        for ga, in_niche in enumerate((True, False)):
            if due[ga]:
                population, members = zcs.population, zcs.match_set_size() if in_niche else zcs.size()
                mother, father = population.draw_parents(in_niche)
                offspring = population.breed(mother, father, members > 1 and zcs.rng.uniform() < self.chi)
                for child, slot in enumerate(population.draw_victims(in_niche and members > 2)):
                    population.replace(slot, offspring[child])


@dataclass(frozen=True, kw_only=True)
class WithinNicheZCS(ZCS):
    def build(self, spaces, seed):
        return zcs_with(WithinNiche((self.rho_niche, self.rho / 2), self.chi), self, spaces, seed)
