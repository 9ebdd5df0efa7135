"""Putting a service in place, and taking it away."""

import os
import subprocess
from collections.abc import Iterable

from cronpro.core.errors import CronproError, Text
from cronpro.core.runner.login import Service, Step
from cronpro.core.store import files

_PATIENCE = 120


def install(service: Service, folder: str) -> None:
    """If the manager refuses, the file is put back as it was."""
    files.make_folder(folder)
    before = files.read(service.path)
    files.write(service.path, service.text.encode(service.encoding))
    try:
        _take(service.install)
    except CronproError:
        _remove(service.path) if before is None else files.write(service.path, before)
        raise


def uninstall(service: Service) -> bool:
    """Says whether it was there."""
    if not os.path.exists(service.path):
        return False
    _take(service.uninstall)
    _remove(service.path)
    return True


def _remove(path: str) -> None:
    with files.explained(path):
        os.remove(path)


def _take(steps: Iterable[Step]) -> None:
    for step in steps:
        try:
            done = subprocess.run(
                step.words, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_PATIENCE
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise _refused(step, getattr(error, "strerror", "no answer")) from None
        # launchctl says so, and yet exits with 0.
        if (done.returncode or "Load failed" in done.stderr) and not step.optional:
            raise _refused(step, (done.stderr or done.stdout).strip()[:500] or str(done.returncode))


def _refused(step: Step, cause: str) -> CronproError:
    command = " ".join(step.words)
    return CronproError(
        "service_failed",
        Text(f"`{command}` failed: {cause}", f"`{command}` 失败：{cause}"),
        Text(
            "Without a service manager, keep `cronpro serve` running,"
            " or have cron call `cronpro tick` each minute.",
            "没有服务管理器时，可让 `cronpro serve` 一直运行，或让 cron 每分钟调用 `cronpro tick`。",
        ),
    )
