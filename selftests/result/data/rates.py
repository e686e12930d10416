# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""The gate's rates on seeded runs, and its intervals against a count of all orderings."""
import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

TRIALS = 400
folder = Path(sys.argv[1])
random.seed(1)


def diff(old, new):
    """Each side is a list of trials, and each trial a list of runs."""
    for name, side in ("old", old), ("new", new):
        runs = [{"name": str(trial), "batch": 1, "metrics": [{"name": "time", "overhead": 0, "counts": [round(value)]}]}
                for trial, values in enumerate(side) for value in values]
        (folder / name).write_text(json.dumps({"format": "upmc-result", "version": 1, "benchmarks": runs}))
    done = subprocess.run(["upmc", "diff", "--json", "-f", "2%", folder / "old", folder / "new"], capture_output=True)
    return json.loads(done.stdout)["rows"]


def side(runs, factor):
    """Runs differ by 7%, and one of each ten is slowed by half or more."""
    return [[1e6 * factor * random.lognormvariate(0, 0.07) * (random.uniform(1.5, 3) if run % 10 == 3 else 1)
             for run in range(runs)] for _ in range(TRIALS)]


def rate(runs, factor):
    found = sum(row["verdict"] == "regression" for row in diff(side(runs, 1), side(runs, factor))) / TRIALS
    print(f"{runs} runs, factor {factor}: {found:.1%}")
    return found


assert rate(10, 1) <= 0.05
assert rate(10, 1.10) >= 0.5
assert rate(10, 1.25) >= 0.9
assert rate(5, 2) >= 0.95
assert rate(5, 1.07) < rate(10, 1.07) < rate(30, 1.07)

for m, n in (3, 3), (4, 6), (7, 8), (2, 12):
    old, new = ([random.randrange(10**6, 11 * 10**5) for _ in range(size)] for size in (m, n))
    us = [sum(places) - m * (m - 1) // 2 for places in itertools.combinations(range(m + n), m)]
    k = max(1, *(k for k in range(m * n) if sum(u < k for u in us) <= 0.035 * len(us)))
    row = diff([old], [new])[0]
    assert round(row["low_percent"] * row["old"] / 100) == sorted(b - a for a in old for b in new)[k - 1], (m, n)
