"""Readings: previews and questions."""

from datetime import datetime

from cronpro.cli.screens import jobs, messages
from cronpro.cli.screens.screen import Screen
from cronpro.core.views import Json


def question(screen: Screen, reply: Json) -> None:
    screen.gap()
    screen.paragraph(("? ", "bold cyan"), (reply["question"], "bold"))
    messages.pointer(screen, reply)
    for number, choice in enumerate(reply["choices"], 1):
        screen.paragraph((f"  {number}. ", "cyan"), choice)


def previews(screen: Screen, reply: Json, now: float, fires: int = 3) -> None:
    for job in reply.get("jobs", ()):
        screen.gap()
        jobs.card(screen, job, now, fires)


def reading(screen: Screen, reply: Json) -> None:
    if reply["status"] == "ask":
        question(screen, reply)
    elif reply["intent"] == "create":
        most = max(len(job["next"]) for job in reply["jobs"])
        previews(screen, reply, datetime.fromisoformat(reply["now"]).timestamp(), most)
    else:
        screen.line(screen.t("A command: ", "这是一条指令："), (reply["intent"], "bold"))
