"""A dialogue carried on at a terminal, until it is settled or declined."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cronpro.cli.call import Call, Declined
from cronpro.cli.screens import dialogue as screens
from cronpro.cli.screens import messages
from cronpro.core.errors import CronproError
from cronpro.core.jobs import names
from cronpro.nlp.dialogue.agreement import is_yes
from cronpro.nlp.dialogue.replies import DialogueReply, Pending

if TYPE_CHECKING:
    from cronpro.nlp.dialogue.conversation import Dialogue


def converse(call: Call, opening: Callable[["Dialogue"], DialogueReply], *, yes: bool) -> DialogueReply:
    """With `yes`, questions are still asked, and the last confirmation is not."""
    from cronpro.nlp.dialogue.conversation import Dialogue

    dialogue = Dialogue(call.engine)
    try:
        return _settled(call, dialogue, opening(dialogue), yes)
    finally:
        call.language = dialogue.language


def _settled(call: Call, dialogue: "Dialogue", reply: DialogueReply, yes: bool) -> DialogueReply:
    while call.can_prompt and (reply["status"] == "ask" or reply["status"] == "confirm"):
        call.language = dialogue.language
        screen = call.screen()
        screens.pending(screen, reply, preview=reply["status"] == "confirm")
        screen.gap()
        screen.flush()
        following = _answered(call, dialogue, reply, yes)
        if following is None:
            dialogue.discard(reply["draft"])
            raise Declined
        call.previewed = reply["status"] == "confirm"
        reply = following
    return reply


def _answered(call: Call, dialogue: "Dialogue", reply: Pending, yes: bool) -> DialogueReply | None:
    screen, draft = call.screen(), reply["draft"]
    while (typed := _typed(screens.prompt(screen, reply))) is not None:
        word = names.folded(typed)
        if reply["status"] == "confirm":
            if is_yes(typed) or (not word and reply["intent"] not in screens.NO_BY_DEFAULT):
                return dialogue.confirm(draft)
            if not word:
                return None
        elif not word and not (reply["code"] == "no_timezone" and reply["choices"]):
            return None
        choices = reply["choices"] if reply["status"] == "ask" else []
        try:
            if word in (str(number) for number in range(1, len(choices) + 1)):
                return dialogue.confirm(draft, pick=int(word), yes=yes)
            following = dialogue.confirm(draft, answer=typed, yes=yes)
            return None if "discarded" in following else following
        except CronproError as error:
            if error.code != "unknown_timezone":
                raise
            messages.error(screen, call.failure(error))
            screen.flush()
    return None


def reach_keyboard() -> bool:
    """Whether someone can be asked. If standard input was a pipe, it becomes their terminal."""
    if not sys.stdout.isatty():
        return False
    if not sys.stdin.isatty():
        with suppress(OSError), open("CONIN$" if os.name == "nt" else "/dev/tty", "rb") as keyboard:
            os.dup2(keyboard.fileno(), sys.stdin.fileno())
    return sys.stdin.isatty()


def agrees(prompt: str) -> bool:
    return is_yes(_typed(prompt) or "")


def _typed(prompt: str) -> str | None:
    # Without it, erasing a wide character leaves half of it behind.
    with suppress(ImportError):
        import readline  # noqa: F401
    try:
        return input(prompt).encode(errors="replace").decode()
    except (EOFError, UnicodeError):
        print()
        return None
