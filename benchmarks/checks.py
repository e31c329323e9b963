"""Plant each fault in a healthy tree, and see whether `check` and hermes-doctor notice.

The list of faults is our own, and hermes-doctor looks after a whole Hermes install, so this shows
what we add and not which tool is better. Any new finding at all counts for hermes-doctor.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.faults import FAULTS, Plant, healthy_tree
from hermes_grid import Grid


def findings(doctor: Path, plant: Plant) -> tuple[set[str], Counter[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        healthy_tree(home)
        plant(home)
        command = [doctor, "--hermes-home", home, "--json"]
        done = subprocess.run(command, capture_output=True, env={"HOME": scratch, "PATH": os.defpath})
        theirs = Counter(
            f"{finding.get('id')} {finding['severity']}" for finding in json.loads(done.stdout)["findings"]
        )
        return {finding.rule for finding in Grid(home).check().findings}, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--doctor", type=Path, default=Path(sys.executable).with_name("hermes-doctor"))
    doctor = parser.parse_args().doctor
    usual = findings(doctor, lambda home: None)[1]
    totals: Counter[str] = Counter()
    print("| Fault | hermes-grid | hermes-doctor |\n|---|---|---|")
    for rule, fault, twin in FAULTS:
        (ours, theirs), (our_alarms, their_alarms) = findings(doctor, fault), findings(doctor, twin)
        totals.update(
            ours=rule in ours,
            theirs=bool(theirs - usual),
            our_alarms=bool(our_alarms),
            their_alarms=bool(their_alarms - usual),
        )
        print(f"| {rule} | {'found' if rule in ours else 'missed'} | {', '.join(theirs - usual) or 'missed'} |")
    print(f"| **Found, of {len(FAULTS)}** | {totals['ours']:d} | {totals['theirs']:d} |")
    print(
        f"| **Alarms on the {len(FAULTS)} innocent twins** | "
        f"{totals['our_alarms']:d} | {totals['their_alarms']:d} |"
    )


if __name__ == "__main__":
    main()
