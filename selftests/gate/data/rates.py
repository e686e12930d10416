# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""rates.py FOLDER TEST: the gate's rates on seeded runs, and its arithmetic against plain counting."""
import csv
import itertools
import json
import random
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

PASS, FAIL = 0, 1
folder = Path(sys.argv[1])
random.seed(1)

# The medians of 120 runs each of three benchmarks, with 100, 110 and 125 units of work, on a busy virtual machine.
with open(Path(__file__).with_name("busy-machine.csv")) as file:
    RECORDED = {(name, int(work)): [int(ns) for ns in runs] for name, work, *runs in list(csv.reader(file))[1:]}
NAMES = sorted({name for name, _ in RECORDED})


def result(suite):
    """A suite is a list of benchmarks, and each of those a list of runs."""
    runs = [{"name": str(i), "batch": 1, "metrics": [{"name": "time", "overhead": 0, "counts": [round(value)]}]}
            for i, values in enumerate(suite) for value in values]
    return json.dumps({"format": "upmc-result", "version": 1, "benchmarks": runs})


def diff(old, new):
    (folder / "old").write_text(result(old))
    (folder / "new").write_text(result(new))
    done = subprocess.run(["upmc", "diff", "--json", "-f", "2%", folder / "old", folder / "new"], capture_output=True)
    assert done.returncode == json.loads(done.stdout)["status"]
    return json.loads(done.stdout)


def compare(old, new):
    """Each command is a script that hands in the next of the runs, as a benchmark program would."""
    script = folder / "replay"
    template = result([[0]] * len(old)).replace("[0]", "[%s]")
    script.write_text('read n <"$1.next"; echo $((n + 1)) >"$1.next"; . "$1"; eval "run=\\$run$n"\n'
                      f'printf \'{template}\' $run >"$UPMC_BENCH_OUTPUT/$n.json"\n')
    for name, suite in ("old", old), ("new", new):
        runs = (" ".join(map(str, run)) for run in zip(*suite))
        (folder / name).write_text("".join(f"run{n}='{run}'\n" for n, run in enumerate(runs)))
        (folder / f"{name}.next").write_text("0\n")
    commands = [f"sh {script} {folder / name}" for name in ("old", "new")]
    return json.loads(subprocess.run(["upmc", "compare", "--json", "-f", "2%", *commands], capture_output=True).stdout)


def rates(what, trials, judge, draw):
    """Gives the share of the trials with each exit status."""
    statuses = Counter(judge(*draw())["status"] for _ in range(trials))
    print(what, {status: f"{count / trials:.1%}" for status, count in sorted(statuses.items())})
    return Counter({status: count / trials for status, count in statuses.items()})


def noisy(benchmarks, runs=10, first=1.0, noise=0.03):
    """In the new suite, the first benchmark takes that many times as long."""
    def suite(factors):
        return [[random.gauss(1e6, noise * 1e6) * factor for _ in range(runs)] for factor in factors]
    return suite([1] * benchmarks), suite([first] + [1] * (benchmarks - 1))


def recorded(work, runs):
    """In the new suite, one benchmark does that much work. No run is drawn twice."""
    changed = random.choice(NAMES)
    old, new = [], []
    for name in NAMES:
        drawn = random.sample(RECORDED[name, 100], 2 * runs)
        old.append(drawn[:runs])
        new.append(random.sample(RECORDED[name, work], runs) if name == changed and work > 100 else drawn[runs:])
    return old, new


def unchanged_suites_pass():
    for benchmarks, trials in (1, 1000), (20, 600), (100, 600):
        assert rates(f"{benchmarks} unchanged", trials, diff, lambda: noisy(benchmarks))[PASS] >= 0.95
    assert rates("recorded, unchanged", 1000, diff, lambda: recorded(100, 10))[FAIL] <= 0.05
    assert rates("100 unchanged, 3 runs", 300, diff, lambda: noisy(100, runs=3))[FAIL] <= 0.05


def regressions_fail():
    assert rates("1 of 100 by 10%", 300, diff, lambda: noisy(100, first=1.1))[FAIL] >= 0.85
    assert rates("recorded, 25%", 1000, diff, lambda: recorded(125, 10))[PASS] <= 0.02
    assert rates("1 of 100 by 10%, 3 quiet runs", 100, diff, lambda: noisy(100, 3, 1.1, 0.003))[FAIL] >= 0.95


def compare_runs_until_it_knows():
    rates("recorded, 10%, diff", 600, diff, lambda: recorded(110, 10))
    assert rates("recorded, 10%", 200, compare, lambda: recorded(110, 41))[FAIL] >= 0.85
    assert rates("recorded, unchanged", 200, compare, lambda: recorded(100, 41))[PASS] >= 0.95


def intervals_match_all_orderings():
    for m, n in (3, 3), (4, 6), (7, 8), (2, 12):
        old, new = ([random.randrange(10**6, 11 * 10**5) for _ in range(size)] for size in (m, n))
        us = [sum(places) - m * (m - 1) // 2 for places in itertools.combinations(range(m + n), m)]
        k = max(1, *(k for k in range(m * n) if sum(u < k for u in us) <= 0.04 * len(us)))
        differences = sorted(b - a for a in old for b in new)
        row = diff([old], [new])["rows"][0]
        found = [round(row[f"{key}_percent"] * row["old"] / 100, 1) for key in ("low", "change", "high")]
        assert found == [differences[k - 1], statistics.median(differences), differences[-k]], (m, n)


def ties_and_many_runs_keep_the_median():
    for m, n, spread in (300, 301, 5), (200, 400, 10**5):
        old, new = ([10**6 + random.randrange(spread) for _ in range(size)] for size in (m, n))
        row = diff([old], [new])["rows"][0]
        assert round(row["change_percent"] * row["old"] / 100, 1) == statistics.median(b - a for a in old for b in new)


def few_runs_follow_students_table():
    """Among 40 benchmarks one must reach 0.1%. The table's t for that is 7.173 at 4 degrees, and 5.893 at 5."""
    unchanged = [[900, 1000, 1100]] * 39
    for offsets, limit in ([-1, 0, 1], 7.173), ([-1, -1, 1, 1], 5.893):
        old = [10**6 + 10**4 * offset for offset in (-1, 0, 1)]
        variance = (2 + sum(offset**2 for offset in offsets)) / (1 + len(offsets))
        error = 10**4 * (variance * (1 / 3 + 1 / len(offsets)))**0.5
        for t, status in (limit - 0.01, PASS), (limit + 0.01, FAIL):
            new = [10**6 + t * error + 10**4 * offset for offset in offsets]
            assert diff([old] + unchanged, [new] + unchanged)["status"] == status, t


globals()[sys.argv[2]]()
