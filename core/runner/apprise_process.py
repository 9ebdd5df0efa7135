"""Reads URLs and a message as JSON, and prints a verdict for each URL: a fixed word, or an HTTP status."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout

from apprise import Apprise, NotifyFormat


def _verdict(url: str, message: dict[str, str] | None) -> str | int:
    target = Apprise()
    if not target.add(url):
        return "invalid"
    if message is None:
        return "ok"
    # Declared as text, it is escaped for the services that take HTML or Markdown.
    result = target.notify(message["body"], message["title"], body_format=NotifyFormat.TEXT, timeout=60)
    if result:
        return "ok"
    log = "\n".join(entry.message for entry in result.logs())
    if status := re.search(r"error=([1-5]\d\d)\b", log):
        return int(status[1])
    return "unreachable" if "connection error" in log.lower() else "failed"


if __name__ == "__main__":
    request = json.load(sys.stdin)
    with redirect_stdout(sys.stderr), ThreadPoolExecutor() as pool:
        verdicts = list(pool.map(lambda url: _verdict(url, request["message"]), request["urls"]))
    print(json.dumps(verdicts))
