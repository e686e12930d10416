# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""spoil.py FOLDER JOB: real runs, some of them spoilt at random, against a model of the gate.

Each spoilt run counts less than a whole one, and so would pass for a gain if the gate took it in.
"""
import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

TRIALS = 150
PAGES = 2000
PASS, FAIL, UNDECIDED = 0, 1, 3
folder, job = Path(sys.argv[1]), sys.argv[2]
other_job = shutil.copy(job, folder / "other")
random.seed(1)

WAYS = {
    "plain": ["failed", "killed", "cut short", "another program", "another formula", "another commit"],
    "regions": ["failed", "killed", "cut short", "other work", "another program", "another formula", "another commit"],
    "bench": ["failed", "killed", "cut short", "other work", "another program", "another formula", "another commit"],
}


def run(kind, side, pages, way=None):
    program, formula, labels, spoil, size = job, "m = page-faults * 4", "commit=" + side.name, "", "2"
    if way == "failed":
        spoil = "fail"
    elif way == "killed":
        spoil = "kill"
    elif way == "cut short":
        spoil = "cut"
    elif way == "another program":
        program, pages = other_job, pages // 10
    elif way == "another formula":
        formula = "m = page-faults"
    elif way == "another commit":
        labels, pages = "commit=stale", pages // 10
    elif way == "other work" and kind == "bench":
        size, pages = "1", pages // 2
    elif way == "other work":
        spoil = "thread"
    command = [program, kind, str(pages)]
    if kind == "bench":
        command += ["-n", "3", "-w", "1", "-o", f"{side}/"]
    if kind == "plain" and way == "cut short":
        command = ["sh", "-c", "echo; exec sleep 99"]
    if kind == "plain":
        command = ["upmc", "stat", "-n", Path(program).name, "-o", f"{side}/", *command]
    variables = dict(UPMC_EVENTS=formula, UPMC_LABELS=labels, UPMC_OUTPUT=str(side), SPOIL=spoil, SIZE=size)
    with subprocess.Popen(command, env=os.environ | variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as process:
        if kind == "plain" and way == "cut short":
            process.stdout.readline()
            process.terminate()
        process.communicate()


def allowed(slower, spoilt):
    """The model: the statuses that are right, given the spoilt runs as pairs of a side and a way."""
    # Another program's run in NEW is a subject that was added. In OLD it is one that NEW lacks.
    harmful = [pair for pair in spoilt if pair != ("new", "another program")]
    if not harmful:
        return {FAIL} if slower else {PASS}
    return {FAIL, UNDECIDED} if slower else {UNDECIDED}


seen = Counter()
for trial in range(TRIALS):
    kind, slower = random.choice(sorted(WAYS)), random.random() < 0.3
    sides = {name: folder / str(trial) / name for name in ("old", "new")}
    spoilt = []
    for _ in range(random.choice([0, 1, 1, 1, 2, 4])):
        way = random.choice(WAYS[kind])
        # A baseline whose work was elsewhere makes NEW look worse, and never better.
        spoilt.append(("new" if way == "other work" else random.choice(["old", "new", "new"]), way))
    if ("old", "another program") in spoilt:
        spoilt = [pair for pair in spoilt if pair != ("new", "another program")]
    plan = [(name, None) for name in sides for _ in range(4)] + spoilt
    random.shuffle(plan)
    for name, way in plan:
        run(kind, sides[name], PAGES * 2 if slower and name == "new" else PAGES, way)

    done = subprocess.run(["upmc", "diff", "--json", "-m", "m", "-f", "20%", *sides.values()], capture_output=True)
    context = (trial, kind, slower, spoilt, done.stdout.decode(), done.stderr.decode())
    assert done.returncode in allowed(slower, spoilt), context
    rows = json.loads(done.stdout)["rows"]
    assert not any(row["verdict"] == "better" and row["change_percent"] < -5 for row in rows), context
    seen.update((kind, way) for _, way in spoilt)
    seen[done.returncode] += 1

print(seen)
assert all(seen[kind, way] for kind in WAYS for way in WAYS[kind])
assert all(seen[status] >= 5 for status in (PASS, FAIL, UNDECIDED))
