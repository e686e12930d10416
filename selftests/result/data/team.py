# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""Prints a result file of regions that recorded time alone.

An argument is a condition, as "rank:1", or a thread, as "solve=5 solve/work=100": paths and their
self counts, of which "open" means that no call has ended. The first thread is the main one.
"""
import json
import sys


def regions_of(number, words):
    selves = dict(word.split("=") for word in words)
    positions = {}
    for path, count in selves.items():
        positions[path] = len(positions)
        around, _, name = path.rpartition("/")
        region = {"thread": number, "name": name, "calls": 0, "open": 1}
        own = total = 0
        if count != "open":
            region.update(calls=1, open=0)
            own = int(count)
            total = own + sum(int(n) for inner, n in selves.items() if inner.startswith(path + "/"))
        if around:
            region["parent"] = positions[around]
        yield region | {"total": [total], "self": [own], "min": [total], "max": [total]}


conditions = {"program": "team", "pid": "100"} | dict(a.split(":") for a in sys.argv[1:] if ":" in a)
result = {"format": "upmc-result", "version": 1, "conditions": conditions, "threads": [], "regions": []}
for number, thread in enumerate(a for a in sys.argv[1:] if ":" not in a):
    result["threads"].append({"tid": int(conditions["pid"]) + number, "name": "team", "metrics": ["time"]})
    result["regions"] += regions_of(number, thread.split())
json.dump(result, sys.stdout)
