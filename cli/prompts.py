"""A dialogue carried on at a terminal, until it is settled or declined."""

from collections.abc import Callable
from contextlib import suppress

from cronpro.cli.call import Call
from cronpro.cli.screens import dialogue as screens
from cronpro.cli.screens import messages
from cronpro.core import names, views
from cronpro.core.errors import CronproError
from cronpro.core.views import Json
from cronpro.nlp.dialogue.conversation import NO, YES, Dialogue


def converse(call: Call, opening: Callable[[Dialogue], Json], *, yes: bool) -> Json:
    """With `yes`, questions are still asked, and the last confirmation is not."""
    dialogue = Dialogue(call.scheduler)
    try:
        return _settled(call, dialogue, opening(dialogue), yes)
    finally:
        call.language = dialogue.language


def _settled(call: Call, dialogue: Dialogue, reply: Json, yes: bool) -> Json:
    while call.can_prompt and reply["status"] in ("ask", "confirm"):
        call.language = dialogue.language
        screen = call.screen()
        screens.pending(screen, reply, preview=reply["status"] == "confirm")
        screen.gap()
        screen.flush()
        following = _answered(call, dialogue, reply, yes)
        if following is None:
            dialogue.discard(reply["draft"])
            return {"status": "declined"}
        reply = following | {"seen": reply["status"] == "confirm"}
    return reply


def _answered(call: Call, dialogue: Dialogue, reply: Json, yes: bool) -> Json | None:
    screen, draft = call.screen(), reply["draft"]
    while (typed := _typed(screens.prompt(screen, reply))) is not None:
        word = names.folded(typed)
        if reply["status"] == "confirm":
            if YES.fullmatch(word) or (not word and reply["intent"] != "cancel"):
                return dialogue.confirm(draft)
            if NO.fullmatch(word) or not word:
                return None
            continue
        if not word and not (reply["code"] == "no_timezone" and reply["choices"]):
            return None
        numbers = [str(number) for number in range(1, len(reply["choices"]) + 1)]
        try:
            if word in numbers:
                return dialogue.confirm(draft, pick=int(word), yes=yes)
            return dialogue.confirm(draft, answer=typed, yes=yes)
        except CronproError as error:
            if error.code != "unknown_timezone":
                raise
            messages.error(screen, views.error(error, call.language))
            screen.flush()
    return None


def _typed(prompt: str) -> str | None:
    # Without it, erasing a wide character leaves half of it behind.
    with suppress(ImportError):
        import readline  # noqa: F401
    try:
        return input(prompt).encode(errors="replace").decode()
    except (EOFError, UnicodeError):
        print()
        return None
