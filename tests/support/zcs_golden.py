"""Runs that between them take every branch of ZCS and the baselines, and their digests at the present revisions."""

from dataclasses import replace

from lcs_core import ZCS, Budget, GridWorld, QLearning, RandomWalk, Record, run

REVISIONS = {ZCS: 1, QLearning: 1, RandomWalk: 1}

EVERYTHING = {"credit": "qbb", "memory_bits": 2, "null_action": True, "selection": "energy", "rho_niche": 0.2}
# Each with its digest under an early tax.
_SETTINGS = {
    "woods1": (ZCS(), GridWorld("woods1"), "ad5fe980ec127261"),
    "woods7": (ZCS(), GridWorld("woods7"), "f6cf1524291de668"),
    "qbb": (ZCS(credit="qbb"), GridWorld("woods7"), "b412a58920ee89b4"),
    "memory": (ZCS(memory_bits=1, exclusive_actions=True), GridWorld("woods101"), "9a3f5cb1f38615d5"),
    "boltzmann": (
        ZCS(selection="boltzmann", cooling=0.001, absent_actions=False),
        GridWorld("maze4"),
        "68f24ede43cd9863",
    ),
    "alarm": (ZCS(selection="energy", energy_response="alarm"), GridWorld("woods7", slip=0.1), "736acf1fe56f3a7f"),
    "niche": (
        ZCS(rho_niche=0.3, niche_set="action", niche_deletion="inverse_strength"),
        GridWorld(),
        "3bbda98c63193e89",
    ),
    "everything, long input": (
        ZCS(**EVERYTHING, population_size=513),
        GridWorld(irrelevant_bits=47),
        "0c40e790f35ce055",
    ),
    "all match": (ZCS(population_size=64, p_wildcard=1, rho_niche=0.5, mu=0), GridWorld(), "f1f2b344f5cfb6bc"),
    "tiny, on the floor": (
        ZCS(population_size=2, beta=1, tau=1, gamma=0, phi=3, mu=1),
        GridWorld(),
        "8633653d77b8cca9",
    ),
    "trees": (ZCS(conditions="sexpr"), GridWorld("woods7"), "ca36b5a43bc44c49"),
    "everything, cramped trees": (
        ZCS(**EVERYTHING, conditions="sexpr", population_size=16, tree_size=9, tree_depth=4, mu=0.2),
        GridWorld(irrelevant_bits=9),
        "2da257b82a83b7ff",
    ),
}
_TAXED_LAST = {
    "woods1": "7ffebdfcc75bc31e",
    "woods7": "c30585d3d16446ec",
    "qbb": "ab5db0f76161d337",
    "memory": "195eceff07f44111",
    "boltzmann": "72ce3a85540e49b5",
    "alarm": "42e8dd864750fd18",
    "niche": "ec0c709100cccaf3",
    "everything, long input": "7980534aa6cc165e",
    "all match": "b2755baf0a3b8eb4",
    "tiny, on the floor": "8633653d77b8cca9",
    "trees": "ab4b0d98532e763d",
    "everything, cramped trees": "f9d6fb3497945c15",
}
RUNS = {
    **{name: (zcs, world, _TAXED_LAST[name]) for name, (zcs, world, _) in _SETTINGS.items()},
    **{
        f"{name}, taxed early": (replace(zcs, tax_order="early"), world, digest)
        for name, (zcs, world, digest) in _SETTINGS.items()
    },
    "large": (
        ZCS(population_size=4000, p_wildcard=0.05, selection="boltzmann"),
        GridWorld("woods7"),
        "203eb3c77bf8f818",
    ),
    "interval estimation": (QLearning(), GridWorld("woods7", irrelevant_bits=8), "7cb4bcd9f02ad281"),
    "epsilon-greedy": (QLearning(exploration="epsilon_greedy"), GridWorld("maze4"), "1cbebb802c81ee4e"),
    "random": (RandomWalk(), GridWorld(), "ca1a2ec7e376181f"),
}


def digest_of(name):
    algorithm, environment, _ = RUNS[name]
    record = Record(population=True, diagnostics=True, bin=200)
    return run(algorithm, environment, Budget(steps=20_000, max_episode_steps=200), seed=7, record=record).digest()
