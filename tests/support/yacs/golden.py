"""Runs that between them take every branch of the engine, and their digests at YACS's present revision."""

from dataclasses import replace

from lcs_core import YACS, Budget, GridWorld, Multiplexer, Record, run
from support.yacs.mazes import random_maze

REVISION = 1
# Each with its digest under pruning=containment.
_SETTINGS = {
    "plain": (YACS(), GridWorld("maze4"), "d58e60f8052f4484"),
    "no generalization": (YACS(generalization=False), GridWorld("maze6", irrelevant_bits=2), "886b9091d6669739"),
    "random choices": (
        YACS(specialization_choice="random", generalization_choice="random"),
        GridWorld("woods7"),
        "3aed27cc320239f1",
    ),
    "policy": (YACS(exploration="epsilon_greedy"), GridWorld("maze5", slip=0.1), "7d53e58cf56da5d2"),
    "merging": (
        YACS(merging=True, trace_length=3),
        GridWorld(random_maze(0, rocks="OQ").text, irrelevant_bits=3),
        "d3274aefa67539ac",
    ),
    "full": (
        YACS(max_classifiers=64, max_situations=128, merging=True),
        GridWorld(irrelevant_bits=112),
        "c530c0f6257309ab",
    ),
    "tiny": (YACS(max_classifiers=1, max_situations=1, exploration="epsilon_greedy"), GridWorld(), "b5711a8521bafcbc"),
    "endings": (YACS(max_situations=64, exploration="epsilon_greedy"), Multiplexer(bits=11), "4562929e99727aed"),
}
RUNS = {
    **{name: (replace(yacs, pruning="containment"), *rest) for name, (yacs, *rest) in _SETTINGS.items()},
    "union": (YACS(), GridWorld(random_maze(0, rocks="OQ").text, irrelevant_bits=3), "c4da59cff12e529f"),
    "overlap": (YACS(pruning="overlap"), GridWorld("maze4"), "93746b56a7e4b741"),
}


def digest_of(name):
    params, environment, _ = RUNS[name]
    return run(params, environment, Budget(steps=10_000), 7, Record(population=True)).digest()
