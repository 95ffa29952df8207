"""Runs that between them take every branch of XCS and ACS2, and their digests at the present revisions."""

from lcs_core import ACS2, XCS, Budget, GridWorld, Multiplexer, Record, run

REVISIONS = {XCS: 1, ACS2: 1}

SWITCHED = {
    "parent_selection": "tournament",
    "crossover": "uniform",
    "action_set_subsumption": True,
    "subsumers": "population",
    "first_update": "prediction",
    "child_fitness": "macro",
    "truncation": "end",
    "nu": 3.3,
    "p_explore": 0.7,
}
CHANGED = {"corrected_child": "changed"}
RUNS = {
    "xcs": (XCS(), GridWorld("woods1"), "27c1b21d2869daf7"),
    "xcs, truncated": (XCS(population_size=1598, theta_ga=5), GridWorld("maze6", slip=0.1), "71096617680fbc2a"),
    "xcs, switched": (XCS(**SWITCHED, p_wildcard=0.9), GridWorld("woods1", irrelevant_bits=48), "33628dd680b32047"),
    "xcs, all match": (XCS(population_size=62, p_wildcard=1, mu=0.01, theta_ga=0), GridWorld(), "c983cc84d59b0a96"),
    "xcs, tiny": (
        XCS(population_size=8, beta=1, mu=1, nu=1000, delta=0),
        GridWorld(irrelevant_bits=49),
        "95afb403e9b91362",
    ),
    "xcs, as XCSJava": (
        XCS(subsumers="action_set", child_error=0.25, single_step_updates=False),
        Multiplexer(bits=11),
        "55d0cbde2403a424",
    ),
    "xcs, by gradient": (XCS(gradient_descent=True, crossover="one_point"), GridWorld("woods14"), "efa06b06bf4b60e5"),
    "acs2": (ACS2(**CHANGED), GridWorld("maze4"), "3603aecfd59ecdd2"),
    "acs2, no GA": (ACS2(**CHANGED, generalization=False), GridWorld("woods7", irrelevant_bits=2), "6ba7b3faa5049f68"),
    "acs2, limited": (
        ACS2(**CHANGED, u_max=2, theta_ga=10, beta=0.2),
        GridWorld("woods1", irrelevant_bits=49, slip=0.1),
        "878f2618ba69dc5f",
    ),
    "acs2, cramped": (
        ACS2(**CHANGED, theta_as=2, theta_ga=0, beta=1, epsilon=0),
        GridWorld("maze5"),
        "960fd0f3f168ecf5",
    ),
    "acs2, defaults": (ACS2(), GridWorld("maze4"), "7b6c14df714b52fc"),
    "acs2, switched": (
        ACS2(exploration_bias=0.5, equal_children="one", theta_ga=10),
        GridWorld("maze5"),
        "f9b36e9cd7ee917e",
    ),
}


def digest_of(name):
    algorithm, environment, _ = RUNS[name]
    record = Record(population=True, step_bin=2500)
    return run(algorithm, environment, Budget(steps=10_000, max_episode_steps=30), seed=7, record=record).digest()
