"""Computes what `released.py` asks for, a line at a time, with whichever engine this Python has."""

import sys
import time

import lcs_core

for line in sys.stdin:
    name, cells, first, stop = line.split()
    algorithm, world = getattr(lcs_core, name)(), lcs_core.GridWorld(cells)
    if hasattr(algorithm, "tax_order"):  # the release's order, so that both take the same steps
        algorithm = lcs_core.ZCS(tax_order="early")
    started = time.process_time()
    results = [lcs_core.run(algorithm, world, seed=seed) for seed in range(int(first), int(stop))]
    seconds = (time.process_time() - started) / sum(result.total_steps for result in results)
    print(seconds, [(result.total_steps, result.metrics["greedy_steps"]) for result in results], flush=True)
