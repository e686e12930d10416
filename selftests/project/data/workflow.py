# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""workflow.py PAGE FIRST: prints the commands of the page's GitHub Actions job as a script, from step FIRST on."""
import re
import shlex
import sys

import yaml

page, first = sys.argv[1], int(sys.argv[2])
with open(page, encoding="utf-8") as file:
    workflow = yaml.safe_load(re.search(r"^```yaml\n(.*?)^```$", file.read(), re.M | re.S)[1])
(job,) = workflow["jobs"].values()
assert job["container"] == "debian:13", "a container with options could have privileges"

print("failed=0")
for step in [step for step in job["steps"] if "run" in step][first:]:
    assert "${{" not in step["run"]
    assert step.get("if", "${{ !cancelled() }}") == "${{ !cancelled() }}"
    # Each expression stands for itself.
    variables = " ".join(shlex.quote(f"{name}={value}") for name, value in step.get("env", {}).items())
    command = f"env {variables} sh -ec {shlex.quote(step['run'])}"
    if not step.get("continue-on-error"):
        command += " || failed=$?"
    print(command if "if" in step else f"[ $failed != 0 ] || {command}")
print("exit $failed")
