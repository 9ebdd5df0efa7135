"""One call of a tool."""

from functools import cache
from typing import TYPE_CHECKING

from cronpro.cli.mcp.guard import TextOnlyEngine
from cronpro.core.errors import Language
from cronpro.core.operations.configuration import usual_language
from cronpro.core.store.store import Store

if TYPE_CHECKING:
    from cronpro.nlp.dialogue.conversation import Dialogue

# Calls share it, so that jobs.json is parsed again only when it has changed.
_store_in = cache(Store)


class Request:
    """Calls may overlap, so each has its own engine. Errors and notices are given in `language`."""

    def __init__(self) -> None:
        self.engine = TextOnlyEngine()
        self.engine.store = _store_in(self.engine.folder)
        self._dialogue: Dialogue | None = None

    @property
    def language(self) -> Language:
        return self._dialogue.language if self._dialogue else usual_language()

    def dialogue(self) -> "Dialogue":
        from cronpro.nlp.dialogue.conversation import Dialogue

        self._dialogue = Dialogue(self.engine)
        return self._dialogue
