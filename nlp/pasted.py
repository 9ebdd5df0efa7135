"""Finds long material that is pasted under a request, as in "every Monday at 9am summarise this:".

Like a quotation, it is the task's, and no schedule is read out of it.
"""

import re

from cronpro.nlp.clauses.scan import Scanned
from cronpro.nlp.clauses.values import Extent
from cronpro.nlp.frames import fit
from cronpro.nlp.frames.matching import segments_of

_SHORTEST = 2000
_HEADING = re.compile(r"(?s).{1,500}?[:：][ \t]*\r?\n")
# A short last paragraph is the user's again: "Stop at the end of June".
_POSTSCRIPT = re.compile(r"\n\s*\n(?=[^\n]{1,200}\s*\Z)")


def scanned_around_material(text: str) -> Scanned:
    return Scanned(text, pasted=_material_in(text))


def _material_in(text: str) -> Extent | None:
    heading = _HEADING.match(text) if len(text) > _SHORTEST else None
    if heading is None or not _is_whole_request(heading[0]):
        return None
    postscript = _POSTSCRIPT.search(text, len(text) - 300)
    return heading.end(), postscript.start() if postscript else len(text.rstrip())


def _is_whole_request(heading: str) -> bool:
    return any(each.task and fit.is_complete(each.clauses()) for each in segments_of(Scanned(heading)))
