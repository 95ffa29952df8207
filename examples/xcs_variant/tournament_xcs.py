from dataclasses import dataclass
from typing import NamedTuple

from lcs_core import XCS, parameter
from lcs_core.compiled import compiled, xcs_with


@compiled
class Tournaments(NamedTuple):
    size: int  # fixed, as Butz, Sastry and Goldberg (2003) also tried; the built-in tournament takes a share of [A]

    def winner(self, xcs):
        best = xcs.draw_copy()
        for _ in range(self.size - 1):
            rival = xcs.draw_copy()
            best = rival if xcs.copy_fitness(rival) > xcs.copy_fitness(best) else best
        return best

    def discover(self, xcs):
        if xcs.ga_is_due():
            xcs.breed(self.winner(xcs), self.winner(xcs))


@dataclass(frozen=True, kw_only=True)
class TournamentXCS(XCS):
    tournament_size: int = parameter(8, "Microclassifiers in a tournament", low=1, high=1000)

    def build(self, spaces, seed):
        return xcs_with(Tournaments(self.tournament_size), self, spaces, seed)
