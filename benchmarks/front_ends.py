"""Times each call of the Python API and each MCP tool on the store in CRONPRO_HOME, and prints JSON.

The store is one that scaling.py has been through.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

import cronpro

seconds: dict[str, float] = {}


@contextmanager
def timing(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - began


def api() -> None:
    scheduler = cronpro.Scheduler()

    def use(method: str, *arguments: object, **options: object) -> Any:
        with timing(f"API `{method}`"):
            return getattr(scheduler, method)(*arguments, **options)

    # The first calls load the libraries.
    scheduler.say("every Sunday at 8pm plan the week")
    use("confirm", use("say", "every Saturday at 8pm call home").draft)
    use("add", task="feed the cat", time="07:00")
    use("jobs")
    use("upcoming")
    use("edit", "job-0", time="08:45")
    use("reschedule", "job-0", "every day at 7pm")
    for method in ("job", "pause", "resume", "skip", "run"):
        use(method, "job-8")
    scheduler.run("job-7")
    first, second, *_ = use("claim")
    use("done", first.id)
    use("fail", second.id)
    use("archive", "job-8")
    use("undo")
    use("calendar")
    scheduler.run("gated")
    use("tick")
    use("logs", "gated")
    use("status")
    scheduler.run("pills")
    with timing("API `claim`, for a recipient"):
        cronpro.Scheduler(recipient="ann").claim()
    use("snooze", "pills")
    use("ack", "pills")
    use("history")
    use("notices")


async def mcp() -> None:
    program = str(Path(sys.executable).with_name("cronpro"))
    async with Client(StdioServerParameters(command=program, args=["mcp"], env=dict(os.environ))) as client:

        async def use(tool: str, /, **arguments: object) -> Any:
            with timing(f"MCP `{tool}` {arguments.get('view') or arguments.get('action', '')}".strip()):
                result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        await use("say", text="every Sunday at 9pm pack the bag")
        await use("confirm", draft=(await use("say", text="every Saturday at 9pm read"))["draft"])
        for view in ("jobs", "upcoming", "calendar", "history"):
            await use("list", view=view)
        daily = {"rules": [{"type": "days", "times": ["06:00"]}]}
        await use("add", task="water the plants", name="water-plants", kind="remind", schedule=daily)
        await use("manage", action="run", name="job-6")
        await use("report", id=(await use("claim"))["runs"][0]["id"], outcome="done")
        await use("manage", action="run", name="water-plants")
        await use("claim")
        for action in ("snooze", "ack"):
            await use("manage", action=action, name="water-plants")
        await use("undo")
        for_bob = {"for": "bob"}
        await client.call_tool("add", {"task": "stretch", "name": "stretch", "schedule": daily, **for_bob})
        await client.call_tool("manage", {"action": "run", "name": "stretch", **for_bob})
        with timing("MCP `claim`, for a recipient"):
            assert (await client.call_tool("claim", for_bob)).structured_content["runs"]
        await use("status")


if __name__ == "__main__":
    api()
    asyncio.run(mcp())
    print(json.dumps(seconds))
