"""The user's Apprise URLs.

Apprise runs in a process of its own: it would double the size of an idle runner, and nothing that it logs
or raises, which may quote a token, can get out of there.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from cronpro.core.errors import CronproError, Text
from cronpro.core.store.settings import masked

_PATIENCE = 90
_CAUSES = {
    "invalid": Text("Apprise does not accept this URL", "Apprise 不接受这个地址"),
    "unreachable": Text("no connection", "无法连接"),
    "failed": Text("not accepted", "发送未成功"),
}


def is_installed() -> bool:
    return find_spec("apprise") is not None


def missing() -> CronproError:
    return CronproError(
        "missing_extra",
        Text(
            "Sending to a URL needs Apprise, which is not installed.", "发送到地址需要 Apprise，但尚未安装。"
        ),
        Text(
            f"Install cronpro's notify extra, or run: {sys.executable} -m pip install apprise",
            f"请安装 cronpro 的 notify 扩展，或运行：{sys.executable} -m pip install apprise",
        ),
    )


def check(urls: Sequence[str]) -> None:
    """Refuses a URL that Apprise cannot use. Nothing is sent."""
    if not is_installed():
        raise missing()
    for fault in filter(None, _ask(urls, None)):
        hint = Text(
            "Examples: ntfys://ntfy.sh/TOPIC, feishu://TOKEN, dingtalk://TOKEN, wecombot://KEY",
            "例如：feishu://TOKEN、dingtalk://TOKEN、wecombot://KEY、barks://api.day.app/KEY",
        )
        raise CronproError("bad_notify_url", Text(f"{fault.en}.", f"{fault.zh}。"), hint)


def send(urls: Sequence[str], title: str, body: str) -> list[Text | None]:
    """For each URL, why the message did not get there; or None."""
    return _ask(urls, {"title": title, "body": body})


def _ask(urls: Sequence[str], message: dict[str, str] | None) -> list[Text | None]:
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-m", "cronpro.core.runner.apprise_process"],
            input=json.dumps({"urls": urls, "message": message}).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE,
            start_new_session=True,
        )
        verdicts = json.loads(answer.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        verdicts = ["failed"] * len(urls)
    return [_fault(number, *pair) for number, pair in enumerate(zip(urls, verdicts, strict=True), 1)]


def _fault(number: int, url: str, verdict: str | int) -> Text | None:
    if verdict == "ok":
        return None
    cause = Text(f"HTTP {verdict}", f"HTTP {verdict}") if isinstance(verdict, int) else _CAUSES[verdict]
    return Text(
        f"URL {number} ({masked(url)}): {cause.en}", f"第 {number} 个地址（{masked(url)}）：{cause.zh}"
    )
