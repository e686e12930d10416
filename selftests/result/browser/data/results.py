# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""Results with chosen figures. Each function gives the contents of one file."""

# Each quantity, and its count in a nanosecond.
RATES = {"time": 1, "cycles": 3, "instructions": 5, "branches": 0.9, "branch-misses": 0.01,
         "L1-dcache-load-misses": 0.04}
LONG_NAME = "solver::Multigrid<double,3>::apply_the_preconditioner_to_every_block_of_the_coarsest_level"


def result(**members):
    conditions = {"program": "solver", "pid": "100", "cpu": "one", "events": ",".join(list(RATES)[1:])}
    conditions.update(members.pop("conditions", {}))
    return {"format": "upmc-result", "version": 1, "conditions": conditions, **members}


def counts(ns):
    return [round(ns * rate) for rate in RATES.values()]


def region(name, self_ns, *children, **members):
    """With calls=0 it is still open, and has no counts of its own."""
    total = self_ns + sum(child["total"][0] for child in children)
    if members.get("calls") == 0:
        total = 0
    return {"name": name, "calls": 1, "self": counts(self_ns), "total": counts(total), "min": counts(total),
            "max": counts(total), "children": children, **members}


def threads(*trees, **members):
    """Each tree is the list of a thread's top regions."""
    regions = []

    def add(item, thread, first, **place):
        position = len(regions) - first
        regions.append({key: item[key] for key in item if key != "children"} | {"thread": thread} | place)
        for child in item["children"]:
            add(child, thread, first, parent=position)

    for thread, tree in enumerate(trees):
        first = len(regions)
        for item in tree:
            add(item, thread, first)
    return result(regions=regions, **members,
                  threads=[{"tid": 100 + i, "name": "solver", "metrics": list(RATES)} for i in range(len(trees))])


def solver(factor):
    return [region("solve", 2e8 * factor,
                   region("assemble", 9e8 * factor, region(LONG_NAME, 4e8 * factor, calls=123456)),
                   region("exchange", 9e5 * factor, lost=2, unfinished=1),
                   region("smooth", 3e9 * factor)),
            region("write", 1e8 * factor)]


def team(factors, **members):
    return threads(*map(solver, factors), **members,
                   formulas={"instructions_between_two_branches": "instructions / branches"},
                   counters=[{"name": LONG_NAME, "value": 1 << 60}],
                   timers=[{"name": "load", "starts": 3, "cpu_ns": 19152, "elapsed_ns": 2000000000,
                            "lap_cpu_ns": 7680, "lap_elapsed_ns": 7680}])


def chain(depth):
    item = region(LONG_NAME, 1e11)
    for level in reversed(range(depth)):
        item = region(f"level {level}", 1e6, item, region("leaf", 3e5))
    return threads([item])


def benchmarks(medians):
    """Takes each benchmark's name and its nanoseconds."""
    def series(ns):
        samples = [ns * (1 + (i % 11 - 5) / 500) for i in range(110)]
        return [{"name": name, "overhead": 0, "counts": [round(sample * rate) for sample in samples]}
                for name, rate in RATES.items()]

    return result(benchmarks=[{"name": name, "batch": 1, "work": 64, "unit": "element", "metrics": series(ns)}
                              for name, ns in medians.items()])


def sweeps(factor):
    medians = {f"{name}/{size}": 40 * factor**power * size**power
               for name, power in (("merge", 1), (LONG_NAME, 1.5)) for size in (16, 1024, 65536)}
    return benchmarks(medians | {"copy": 2000 / factor, "hash": 70000})
