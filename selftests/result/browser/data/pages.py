# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""pages.py FOLDER TEST: has upmc write pages there, and checks what a browser makes of them."""
import json
import subprocess
import sys
from pathlib import Path

import results
from browser import Browser
from results import region

WIDTHS = 1200, 400
folder = Path(sys.argv[1], sys.argv[2]).absolute()


def show(words, *contents, scripts=True):
    files = [folder / f"{i}.json" for i in range(len(contents))]
    for file, content in zip(files, contents):
        file.write_text(json.dumps(content))
    page = folder / "page.html"
    page.write_bytes(subprocess.check_output(["upmc", *words.split(), "--html", *files]))
    browser.open(page, scripts)
    browser.evaluate(Path(__file__).with_name("look.js").read_text())


def ask(function, *arguments):
    return browser.evaluate(f"{function}(...{json.dumps(arguments)})")


def equal(actual, expected):
    assert actual == expected, f"expected {expected}, but got {actual}"


def near(actual, expected):
    assert all(abs(a - b) < 0.005 for a, b in zip(actual, expected, strict=True)), (actual, expected)


def at_each_width():
    for width in WIDTHS:
        browser.resize(width)
        yield width


def is_in_view(*headings):
    shown = browser.evaluate("all('th').map(heading => heading.textContent)")
    assert set(headings) <= set(shown), shown
    for width in *WIDTHS, 800:
        browser.resize(width)
        equal((width, ask("faults")[:5]), (width, []))


def regions_are_in_view():
    ranks = [results.team([1 + rank, 1], conditions={"rank": str(rank), "pid": str(rank)}) for rank in range(4)]
    for scripts in True, False:
        show("report", *ranks, scripts=scripts)
        is_in_view(*results.RATES, "IPC", "IMBALANCE", "OF RANKS", "NOTES", "COUNTER", "TIMER")
    show("report", results.team([1 + thread % 7 for thread in range(64)]))
    is_in_view("IMBALANCE", "THREAD")
    show("report --per-thread", results.team([10, 1]))
    is_in_view("SHARE")
    show("report", results.chain(100))
    is_in_view("SHARE")


def benchmarks_are_in_view():
    for quantity in "time", "cycles":
        show(f"report --baseline copy --sort {quantity}", results.sweeps(1))
        is_in_view("MEDIAN", "P90", "PER UNIT", "VS BASELINE", "SAMPLES")
    show("diff --metric time,cycles", results.sweeps(1), results.sweeps(1.1))
    is_in_view("INTERVAL", "VERDICT")


def a_laptop_has_columns():
    show("report", results.team([10, 1]))
    browser.resize(1200)
    equal(browser.evaluate("all('td').filter(cell => getComputedStyle(cell).display !== 'table-cell').length"), 0)


def parts_stay_level():
    # The notes take several lines, so the rows of the second part are taller.
    names = [f"step {i}" for i in range(90)]
    notes = {"lost": 1, "unfinished": 1, "open": 1, "in_coroutine": 1}
    show("report", results.threads([region(name, 1e10, **notes) for name in names]))
    browser.resize(1200)
    for part, row in (0, 50), (1, 21), (0, 4):
        equal(ask("scrollToRow", part, row), [names[row]] * 2)


def nesting_shows():
    show("report", results.team([1]))
    for _ in at_each_width():
        for part in ask("names"):
            left = dict(part)
            assert left["solve"] + 8 < left["assemble"] < left[results.LONG_NAME] - 8, left
            equal((left["write"], left["smooth"]), (left["solve"], left["assemble"]))


def are_in_proportion(bars, shares):
    assert max(bars) > 80, bars
    near([width / max(bars) for width in bars], shares)


def threads_share_a_scale():
    team = results.threads(*([region("work", ns)] for ns in (1e6, 1e7, 4e6)))
    show("report", team)
    for _ in at_each_width():
        are_in_proportion(ask("widths")[1], [0.1, 1, 0.4])
    show("report --per-thread", team)
    for _ in at_each_width():
        near([width for _, width in ask("boxes", "work")], [0.1, 1, 0.4])
        are_in_proportion([bar for [bar] in ask("widths")], [0.1, 1, 0.4])


def boxes_hold_their_children():
    # The total of "solve" lacks most of what was done within it, and "main" has not ended.
    solve = region("solve", 1e6, region("work", 6e6), total=results.counts(2e6))
    show("report", results.threads([region("main", 0, solve, region("write", 1e6), calls=0), region("last", 2e6)]))
    expected = {"main": [0, 0.8], "solve": [0, 0.7], "work": [0, 0.6], "write": [0.7, 0.1], "last": [0.8, 0.2]}
    for _ in at_each_width():
        for name, place in expected.items():
            near(*ask("boxes", name), place)


def boxes_are_filtered():
    show("report --filter step", results.threads([region("a", 1e6), region("b", 1e6, region("step", 2e6))]))
    equal(ask("boxes", "a"), [])
    near(*ask("boxes", "b"), [0.25, 0.75])
    near(*ask("boxes", "step"), [0.25, 0.5])


def times_have_units():
    show("report --sort time", results.benchmarks({"a/1": 900, "a/2": 2e8}))
    labels = browser.evaluate("all('text').map(label => label.textContent)")
    assert {"1 us", "1 ms", "100 ms", "200 ms", "900 ns"} <= set(labels), labels


def order():
    first, *others = (" ".join(name for name, _ in part) for part in ask("names"))
    equal(others, [first] * len(others))
    return first


def order_by(heading):
    browser.click(*ask("headingAt", heading, 0))
    return order()


def regions_sort():
    # As text, 900 ns would be the greatest time, and 9 the greatest number of calls.
    tree = [region("open", 0, calls=0, open=1),
            region("b", 100, region("b9", 900, calls=9), region("b10", 2e6, calls=1234567), calls=20000),
            region("a", 5e10, region("a1", 3e3), calls=3),
            region("c", 7e4, calls=100)]
    for _ in at_each_width():
        show("report", results.threads(tree, tree))
        assert len(ask("names")) > 1, "the table should be in parts"
        equal(order(), "open b b9 b10 a a1 c")
        equal(order_by("time"), "a a1 b b10 b9 c open")
        equal(order_by("time"), "c b b9 b10 a a1 open")
        equal(order_by("CALLS"), "b b10 b9 c a a1 open")
        equal(order_by("MAX"), "a a1 b b10 b9 c open")
        equal(order_by("REGION"), "a a1 b b9 b10 c open")
        equal(order_by("REGION"), "open c b b10 b9 a a1")


def threads_sort():
    show("report", results.threads(*([region("a", a), region("b", b)] for a, b in ((20, 10), (30, 90), (25, 50)))))
    for expected in "b1 2 0 a1 2 0", "b0 2 1 a0 2 1":
        browser.click(*ask("headingAt", "cycles", 1))
        equal(" ".join(name + thread for name, thread, *_ in ask("texts", 1)), expected)


def benchmarks_sort():
    show("report", results.benchmarks({"us": 5e4, "ns": 900, "ms": 2e6}))
    rows = ask("texts", 0)
    size = len(rows) // 3
    assert size > 1, rows
    for heading in "MEDIAN", "PER UNIT":
        equal(order_by(heading), "ms us ns")
        equal(ask("texts", 0), rows[2 * size:] + rows[:2 * size])
        equal(order_by(heading), "ns us ms")


def changes_sort():
    show("diff --metric time", results.benchmarks({"a": 1e4, "b": 1e4, "c": 1e4, "d": 1e4}),
         results.benchmarks({"a": 9e3, "b": 10900, "c": 2e4, "d": 9800}))
    equal(order_by("CHANGE"), "c b d a")


def keys_sort():
    for _ in at_each_width():
        show("report", results.threads([region("b", 1, calls=2), region("c", 1, calls=3), region("a", 1)]))
        for key, expected in ("Tab", "b c a"), ("Enter", "a b c"), ("Tab", "a b c"), ("Enter", "c b a"):
            browser.press(key)
            equal(order(), expected)
        equal(browser.evaluate("all('[aria-sort=descending]').map(heading => heading.textContent)"), ["CALLS"])


def no_other_script_runs():
    show("report", results.team([1]))
    browser.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    equal(browser.evaluate("typeof ran"), "undefined")


folder.mkdir()
with Browser(folder / "profile") as browser:
    globals()[sys.argv[2]]()
