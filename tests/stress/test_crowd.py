"""Many processes adding, editing and claiming at once."""

import contextlib
import io
import json
import multiprocessing
import random
from collections import Counter

from harness import real


def call(*words):
    from cronpro.cli.main import main

    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = main([*words, "--json"])
    assert code == 0, printed.getvalue()
    return json.loads(printed.getvalue())


def work(number, operations, start):
    """Every worker edits its own jobs, runs them, and claims anyone's. Gives what was acknowledged."""
    dice, tasks, asked, claimed = random.Random(number), {}, [], []
    start.wait()
    for step in range(operations):
        verb = dice.choice(["add", "edit", "edit", "claim", "claim"]) if tasks else "add"
        if verb == "claim":
            claimed += [(run["id"], run["job"]) for run in call("claim", "--limit", "2")["runs"]]
            continue
        name = f"j{number}-{step}" if verb == "add" else dice.choice(list(tasks))
        tasks[name] = f"task {number} {step}"
        call(
            verb,
            name,
            "--task",
            tasks[name],
            *(["--every", "9d", "--timeout", "1d"] if verb == "add" else []),
        )
        if verb == "add":
            call("run", name)
            asked.append(name)
    for claim_id, _ in claimed:
        assert call("done", claim_id)["recorded"]
    return tasks, asked, claimed


def test_no_update_is_lost_and_no_attempt_is_handed_out_twice(full):
    workers, operations = (32, 63) if full else (4, 15)
    real("timezone UTC")
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(workers) as pool:
        start = manager.Barrier(workers)
        results = pool.starmap(work, [(number, operations, start) for number in range(workers)], chunksize=1)
    tasks = {name: task for own, _, _ in results for name, task in own.items()}
    assert {job["name"]: job["task"] for job in real("list")["jobs"]} == tasks
    claimed = [claim for _, _, own in results for claim in own]
    rest = [(run["id"], run["job"]) for run in real("claim")["runs"]]
    assert Counter(name for _, name in claimed + rest) == Counter(
        name for _, own, _ in results for name in own
    )
    assert len(dict(claimed + rest)) == len(tasks)
    assert real("stats")["success"] == real("history")["total"] == len(claimed) > 0
