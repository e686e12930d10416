#!/usr/bin/env python3
# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""What perf makes of the kernel's tables, by its own jevents.py: oracle.py LINUX ARCH OUTPUT

Lines of the output:
  table NAME CPUID LIBPFM4-TABLE
  event NAME CONFIG CONFIG1 COUNTERS      of the last table
  case CPUID
  value CONFIG COUNT                      seeded counts for the last case
  figure NAME VALUE                       what a metric must make of them; nan if it must be refused
  erratum CONFIG                          an event that the table says counts wrongly there
"""
import ast
import csv
import functools
import json
import math
import operator
import random
import re
import sys
from pathlib import Path

root = Path(sys.argv[1]) / "tools/perf/pmu-events"
arch = sys.argv[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(root))
import jevents  # noqa: E402

LIBPFM = dict(pair.split("=") for pair in """
    bonnell=atom broadwell=bdw broadwellde=bdw broadwellx=bdw_ep cascadelakex=clx goldmont=glm
    haswell=hsw haswellx=hsw_ep icelake=icl icelakex=icx ivybridge=ivb ivytown=ivb_ep jaketown=snb_ep
    knightslanding=knl nehalemep=nhm nehalemex=nhm_ex rocketlake=icl sandybridge=snb sapphirerapids=spr
    silvermont=slm skylake=skl skylakex=skx snowridgex=tmt tigerlake=icl westmereep-dp=wsm_dp
    westmereep-sp=wsm westmereex=wsm_dp amdzen1=amd64_fam17h_zen1 amdzen2=amd64_fam17h_zen2
    amdzen3=amd64_fam19h_zen3 amdzen4=amd64_fam19h_zen4 cortex-a53=arm_ac53 cortex-a57-a72=arm_ac57
    neoverse-n1=arm_n1 neoverse-n2-v2=arm_n2 neoverse-v1=arm_v1 thunderx2=arm_thunderx2 a64fx=arm_a64fx
    hip08=arm_kunpeng emag=arm_xgene""".split())
# From the kernel's arch/x86/events: the names that sysfs gives to the shares of "slots".
SYSFS = {"topdown-retiring": 0x8000, "topdown-bad-spec": 0x8100, "topdown-fe-bound": 0x8200,
         "topdown-be-bound": 0x8300}
SHARES = {"retiring": "retiring", "bad_speculation": "bad_speculation", "frontend_bound": "frontend",
          "backend_bound": "backend", "smt_contention": "smt_contention"}
# Arm's manuals: the slots per cycle, which perf reads from the CPU.
SLOTS = {0xd49: 5, 0xd4f: 8, 0xd40: 8, 0xd8e: 5, 0xd83: 10}
# arch/x86/kernel/cpu/amd.c gives these models an earlier generation than perf's mapfile does.
GENERATIONS = {"AuthenticAMD-23-5.-": "amdzen1", "AuthenticAMD-25-3.-": "amdzen3"}
# What the manual says that each metric means. One that upmc leaves to perf's cache events on a CPU
# has no parts for that CPU, since the tables do not say what those are.
MEANINGS = {"branch.miss_rate": (100, "mispredicted", "branches"),
            "branch.mpki": (1000, "mispredicted", "instructions"),
            "cache.l1d_miss_rate": (100, "refills", "accesses"),
            "cache.l1i_mpki": (1000, "code_refills", "instructions"),
            "tlb.data_miss_rate": (100, "walks", "accesses"),
            "tlb.data_mpki": (1000, "walks", "instructions"),
            "tlb.code_mpki": (1000, "code_walks", "instructions")}
# Each part is the first of these sums whose events the table has.
PARTS = {"mispredicted": ["br_mis_pred_retired"],
         "branches": ["br_retired"],
         "instructions": ["inst_retired.any_p", "ex_ret_instr", "inst_retired"],
         "refills": ["l1d.l0_replacement", "l1d.replacement", "l1d.repl", "l2_cache_accesses_from_dc_misses",
                     "l2_request_g1.all_dc", "l2_request_g1.dc_all"],
         "code_refills": ["l2_request_g1.cacheable_ic_read"],
         "accesses": ["mem_inst_retired.all_loads+mem_inst_retired.all_stores",
                      "mem_uops_retired.all_loads+mem_uops_retired.all_stores",
                      "mem_inst_retired.loads+mem_inst_retired.stores", "ls_dispatch.all",
                      "ls_dispatch.ld_dispatch+ls_dispatch.store_dispatch+ls_dispatch.ld_st_dispatch", "l1d_tlb"],
         "walks": ["dtlb_load_misses.walk_completed+dtlb_store_misses.walk_completed", "l2_dtlb_misses",
                   "ls_l1_d_tlb_miss.all_l2_miss", "ls_l1_d_tlb_miss.l2_miss_all", "dtlb_walk"],
         "code_walks": ["itlb_misses.walk_completed", "itlb_walk"]}


def encode(terms):
    term = {key: int(value.replace("None", "0"), 0) for key, value in (item.split("=") for item in terms.split(","))}
    event, umask = term["event"], term.get("umask", 0)
    if arch != "x86":
        return event, 0
    return (event & 0xff | event >> 8 << 32 | (umask & 0xff) << 8 | umask >> 8 << 40
            | term.get("edge", 0) << 18 | term.get("any", 0) << 21 | term.get("inv", 0) << 23
            | term.get("cmask", 0) << 24,
            term.get("offcore_rsp", 0) | term.get("ldlat", 0) | term.get("frontend", 0))


def load(folder):
    files = (json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json")))
    return [entry for file in files if isinstance(file, list) for entry in file]


def models():
    rows = [row for row in csv.reader((root / "arch" / arch / "mapfile.csv").open()) if row[3:] == ["core"]]
    if arch == "arm64":
        ids = [(int(row[0], 16), row[2]) for row in rows if row[0][0] != "#"]
        return [(f"0x{midr:08x}", name) for midr, name in ids + [(0x410fd493, "arm/neoverse-n2-v2")]]
    if arch == "riscv":
        # One name that each pattern matches: the last character of every class.
        ids = [(re.sub(r"\[[^]]*(.)\]", r"\1", row[0].replace("[[:xdigit:]]+", "4")), row[2]) for row in rows]
        return [(f"riscv-{cpuid}", name) for cpuid, name in ids if cpuid[0] != "#"]
    found = {}
    for vendor, family in (("GenuineIntel", 6), ("GenuineIntel", 18), *(("AuthenticAMD", f) for f in (23, 25, 26))):
        for model in range(256):
            for stepping in 0, 7:
                short = f"{vendor}-{family}-{model:X}"
                full = f"{short}-{stepping}"
                for row in rows:
                    pattern = row[0].replace("[[:xdigit:]]", "[0-9A-F]")
                    if re.fullmatch(pattern, short) or re.fullmatch(pattern, full):
                        found.setdefault((row[2], short), full)
                        break
    return [(cpuid, generation(cpuid) or name) for (name, _), cpuid in found.items()]


def generation(cpuid):
    return next((name for pattern, name in GENERATIONS.items() if re.match(pattern, cpuid)), None)


def count(counts, config):
    return counts.setdefault(config, random.randrange(10**5, 10**6))


def part(name, events, counts):
    for names in (total.split("+") for total in PARTS[name]):
        if all(name in events for name in names):
            configs = [events[name][0] for name in names]
            total = sum(count(counts, config) for config in configs)
            # One counter adds up the unit masks of one event.
            if len({config & 0xff for config in configs}) == 1:
                counts[functools.reduce(operator.or_, configs)] = total
            return total
    return None


def meanings(events, counts):
    parts = {name: part(name, events, counts) for name in PARTS}
    # Up to Ice Lake, the driver of the big cores has the walks as iTLB-load-misses.
    if "l1d.replacement" in events or "l1d.repl" in events:
        if events["itlb_misses.walk_completed"][0] & 0xff == 0x85:
            parts["code_walks"] = None
    for name, (scale, over, under) in MEANINGS.items():
        if parts[over] and parts[under]:
            yield name, scale * parts[over] / parts[under]
    if "br_pred" in events and "br_mis_pred_retired" not in events:
        yield "branch.spec_miss_rate", 100 * (count(counts, events["br_mis_pred"][0])
                                              / count(counts, events["br_pred"][0]))


def evaluate(name, metrics, events, counts, cpuid, smt):
    def value(word):
        word = word.lower()
        if word in metrics:
            return evaluate(word, metrics, events, counts, cpuid, smt)
        return count(counts, SYSFS.get(word) or events[word][0])

    midr = int(cpuid, 16) if arch == "arm64" else 0
    scope = {"value": value, "d_ratio": lambda a, b: a / b, "SMT_on": smt, "core_wide": 1 - smt,
             "slots": SLOTS.get(midr >> 4 & 0xfff),
             "strcmp_cpuid_str": lambda other: int(midr >> 4 == other >> 4 and midr >= other)}
    text = re.sub(r"cpu_\w+@([^@]*)@", r"\1", metrics[name])
    text = re.sub(r"(?<![#\w])(?!(?:if|else|max|d_ratio|strcmp_cpuid_str)\b)[A-Za-z](?:[\w.]|\\-)*",
                  lambda word: "value('%s')" % word[0].replace("\\", ""), text)
    return eval(compile(ast.parse(text.replace("#", ""), mode="eval"), name, "eval"), scope)


def topdown(cpuid, metrics, events, counts, smt):
    if arch == "arm64" and int(cpuid, 16) >> 4 & 0xfff not in SLOTS:
        yield "topdown.frontend", math.nan
        for end in "frontend", "backend":
            if f"{end}_stalled_cycles" in metrics:
                yield f"topdown.{end}_cycles", evaluate(f"{end}_stalled_cycles", metrics, events, counts, cpuid, smt)
    elif "tma_retiring" in metrics or "retiring" in metrics:
        scale = 1 if arch == "arm64" else 100
        yield from ((f"topdown.{ours}", scale * evaluate(name, metrics, events, counts, cpuid, smt))
                    for theirs, ours in SHARES.items() for name in (theirs, "tma_" + theirs) if name in metrics)
    else:
        yield "topdown.retiring", math.nan


def cases(cpuid, unit, entries, events):
    metrics = {entry["MetricName"].lower(): entry["MetricExpr"] for entry in entries if "MetricExpr" in entry}
    for smt in 0, 1:
        counts = {}
        figures = [*topdown(cpuid, metrics, events, counts, smt), *meanings(events, counts)]
        yield f"case {cpuid}/{unit}{'/smt' * smt}"
        yield from (f"value {config:x} {count}" for config, count in counts.items())
        yield from (f"figure {name} {value!r}" for name, value in figures)
        # Intel marks many events for errata of rare conditions, and still builds its metrics on them.
        if arch == "arm64":
            yield from (f"erratum {events[entry['EventName'].lower()][0]:x}" for entry in entries if "Errata" in entry)


def main():
    random.seed(1)
    shared = {entry.get("EventName", entry.get("MetricName", "")).lower(): entry
              for entry in load(root / "arch" / arch)}
    seen = set()
    for cpuid, folder in models():
        entries = [shared.get(entry.get("ArchStdEvent", "").lower(), {}) | entry
                   for entry in load(root / "arch" / arch / folder)]
        units = sorted({entry["Unit"] for entry in entries if entry.get("Unit", "").startswith("cpu_")}) or ["cpu"]
        for unit in units:
            own = [entry for entry in entries if entry.get("Unit", "cpu") == unit]
            events = {}
            for entry in own:
                if "EventName" in entry and "ConfigCode" not in entry:
                    event = jevents.JsonEvent({key: value for key, value in entry.items() if key != "ArchStdEvent"})
                    counters = re.findall(r"\d+", entry["Counter"]) if entry.get("Counter", "F")[0].isdigit() else []
                    events[event.name] = (*encode(event.event), sum(1 << int(i) for i in counters) & 0xffffffff)
            name = Path(folder).name
            if (name, unit, generation(cpuid)) not in seen:
                yield f"table {name} {cpuid}/{unit} {LIBPFM.get(name, '-')}"
                yield from ("event %s %x %x %x" % (name, *codes) for name, codes in events.items())
            seen.add((name, unit, generation(cpuid)))
            if arch != "riscv":
                yield from cases(cpuid, unit, own, events)


Path(sys.argv[3]).write_text("".join(line + "\n" for line in main()))
