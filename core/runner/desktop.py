"""Desktop notifications. The words travel as arguments or variables, and never as part of a script."""

import os
import shutil
import subprocess
import sys
from html import escape

from cronpro.core.errors import Text

_PROGRAMS = {"darwin": "osascript", "win32": "powershell"}
_PATIENCE = 30
_LONGEST_BODY = 2_000

_APPLESCRIPT = (
    "on run words_",
    "display notification (item 2 of words_) with title (item 1 of words_)",
    "end run",
)
# Windows shows a toast only from an application that it knows, so this one comes from PowerShell.
_POWERSHELL = "; ".join(
    (
        "$ErrorActionPreference = 'Stop'",
        "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications,"
        " ContentType = WindowsRuntime]",
        "$toast = $manager::GetTemplateContent('ToastText02')",
        "$lines = $toast.GetElementsByTagName('text')",
        "$lines.Item(0).InnerText = $env:CRONPRO_TITLE",
        "$lines.Item(1).InnerText = $env:CRONPRO_BODY",
        r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'",
        "$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))",
    )
)


def program(platform: str = sys.platform) -> str | None:
    """What shows notifications here, if there is a desktop to show them on."""
    if platform in _PROGRAMS:
        return shutil.which(_PROGRAMS[platform])
    session = any(map(os.environ.get, ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY")))
    return shutil.which("notify-send") if session else None


def show(path: str, title: str, body: str, platform: str = sys.platform) -> Text | None:
    """Why the notification was not shown; or None."""
    title, body = title.replace("\0", " "), body.replace("\0", " ")[:_LONGEST_BODY]
    environment = None
    if platform == "darwin":
        arguments = [*(word for line in _APPLESCRIPT for word in ("-e", line)), "--", title, body]
    elif platform == "win32":
        arguments = ["-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", _POWERSHELL]
        environment = os.environ | {"CRONPRO_TITLE": title, "CRONPRO_BODY": body}
    else:
        # notify-send reads backslash escapes in the body, and the desktop then reads it as markup.
        # A critical notification stays until it is dismissed.
        body = escape(body, quote=False).replace("\\", "\\\\")
        arguments = ["--app-name=cronpro", "--urgency=critical", "--", title, body]
    try:
        status = subprocess.run(
            [path, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            timeout=_PATIENCE,
            start_new_session=True,
        ).returncode
    except (OSError, ValueError, subprocess.TimeoutExpired):
        status = -1
    name = os.path.basename(path)
    return Text(f"{name} could not show it", f"{name} 未能显示") if status else None
