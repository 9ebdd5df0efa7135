"""Finds material that was pasted with a request: a log, a long mail, or a long text under "summarise this:".

Like a quotation, it is the task's, and no schedule is read out of it.
"""

import re

from cronpro.nlp.clauses.scan import Scanned
from cronpro.nlp.clauses.values import Extent
from cronpro.nlp.frames import fit
from cronpro.nlp.frames.matching import segments_of

_SHORTEST = 2000
_HEADING = r"(?s).{1,500}?[:：][ \t]*\r?\n"
# A short last paragraph is the user's again: "Stop at the end of June".
_POSTSCRIPT = r"\n\s*\n(?=[^\n]{1,200}\s*\Z)"

_MAIL_FIELD = r"(?:from|to|cc|date|sent|reply-to|发件人|收件人|抄送|日期|发送时间)[:：].*\n"
_MAIL_HEADER = rf"(?im)^(?:{_MAIL_FIELD}){{0,6}}(?:subject|主题)[:：].*\n(?:{_MAIL_FIELD}){{0,6}}[ \t\r]*\n"

# 2030-07-18 15:25:07, Jul 18 15:25:07 or 18/Jul/2030:15:25:07, after at most a level or an address.
_DATE = r"\d{4}[-/]\d\d[-/]\d\d[ t]|[a-z]{3} [ \d]\d |\d\d/[a-z]{3}/\d{4}:"
_STAMP = rf"^(?:[-\d.: \[\]]|trace|debug|info|warn|warning|error|fatal){{0,24}}?(?:{_DATE})\d\d:\d\d:"
# With the indented lines that follow it, as of a stack trace.
_LOG_ENTRY = rf"{_STAMP}\d\d.*(?:\n[ \t]+\S.*)*"
_LOG = rf"(?im){_LOG_ENTRY}(?:\n{_LOG_ENTRY})+"


def scanned_around_material(text: str) -> Scanned:
    if "\n" not in text:
        return Scanned(text)
    start = _start_of_long_material(text) if len(text) > _SHORTEST else None
    if start is None:
        return Scanned(text, pasted=_logs_in(text))
    postscript = re.compile(_POSTSCRIPT).search(text, max(start, len(text) - 300))
    return Scanned(text, pasted=[(start, postscript.start() if postscript else len(text.rstrip()))])


def _start_of_long_material(text: str) -> int | None:
    if (heading := re.match(_HEADING, text)) and _is_whole_request(heading[0]):
        return heading.end()
    if mail := re.search(_MAIL_HEADER, text[:_SHORTEST]):
        before = text[: mail.start()]
        return mail.start() if not before.strip() or _is_whole_request(before) else None
    return None


def _is_whole_request(heading: str) -> bool:
    return any(each.task and fit.is_complete(each.clauses()) for each in segments_of(Scanned(heading)))


def _logs_in(text: str) -> list[Extent]:
    """Lines whose times are all on the minute are someone's plans."""
    logs = re.finditer(_LOG, text)
    return [log.span() for log in logs if re.search(rf"(?im){_STAMP}(?!00)", log[0])]
