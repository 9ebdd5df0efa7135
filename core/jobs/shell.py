"""A look at a shell command from outside: its steps, and the program that it is about. Nothing is run."""

import re
from collections.abc import Iterator

_SUBSTITUTION = re.compile(r"[$<>=]\([^()]*\)|\$\{[^{}]*\}|`[^`]*`")
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)|(?P<redirection>\d*(?:&>|[<>])[<>&|]*)|(?P<operator>[;&|()\n])"""
    r"""|(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.?|[^\s'"\\;&|()<>`])+)|(?P<stray>\S)"""
)
_DEEPEST = 10

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_FILE_NAME = re.compile(r"\w[\w.+-]*")
_SCRIPT = re.compile(r"\.(?:sh|bash|py|php|pl|rb|[cm]?js|ts|ps1|bat|cmd|exe)$", re.I)
_SHELL = re.compile("(?:ba|z|da|k)?sh")
_INTERPRETER = re.compile(rf"{_SHELL.pattern}|(?:python|php)[\d.]*|perl|ruby|node")

_OPENERS = {"{", "!", "if", "then", "else", "elif", "do", "while", "until"}
_CLOSERS = {"}", "fi", "done"}
# Steps that prepare, test or feed the work, and so name it only when nothing else does.
_SIDE_STEPS = {
    *("cd", "pushd", "test", "[", "[[", ".", "source", "export", "set", "unset", "umask", "ulimit", "for"),
    *("command", "which", "type", "true", "exit", "sleep", "echo", "printf", "cat", "date", "mkdir"),
}
# Programs that run another, with the letters of their options that take a value.
_WRAPPERS = {
    "chronic": "",
    "env": "CSPau",
    "exec": "a",
    "flock": "Ecw",
    "ionice": "cnp",
    "nice": "n",
    "nohup": "",
    "sudo": "CDRTUacghprtu",
    "time": "fo",
    "timeout": "ks",
}
_TAKE_AN_OPERAND = ("flock", "timeout")


def _tokens(command: str) -> Iterator[tuple[str, str]]:
    """Kinds and texts. What a substitution holds is blanked, innermost first."""
    command = command.replace("\\\n", "")
    for _ in range(_DEEPEST):
        command, count = _SUBSTITUTION.subn(lambda found: "=$_" if found[0][0] == "=" else "$_", command)
        if not count:
            break
    return ((token.lastgroup or "", token[0]) for token in _TOKEN.finditer(command))


def is_unfinished(command: str) -> bool:
    """Whether it ends inside a quotation or a bracket."""
    tokens = list(_tokens(command))
    texts = [text for _, text in tokens]
    return any(
        kind == "stray" or (kind == "word" and "${" in text and "'" not in text) for kind, text in tokens
    ) or any(texts.count(left) > texts.count(right) for left, right in ("()", "{}", "[]"))


def _steps(command: str) -> Iterator[list[str]]:
    """The words of each simple command, as far as words can be told from data."""
    words: list[str] = []
    is_target = False
    for kind, text in _tokens(command):
        if kind == "stray" or text.startswith("<<") or text.endswith("$") or (text == "case" and not words):
            break
        if kind == "operator":
            yield words
            words = []
        elif kind == "word" and not is_target and (words or not (text in _OPENERS or text in _CLOSERS)):
            words.append(text)
        is_target = kind == "redirection"
    yield words


def _file_name(word: str) -> str:
    return word.strip("'\"").replace("\\", "/").rpartition("/")[2]


def _wrapped(wrapper: str, arguments: list[str]) -> list[str]:
    """The command that a wrapper runs, or nothing if its options leave that in doubt."""
    while arguments and arguments[0].startswith("-"):
        option, *arguments = arguments
        if option.startswith("--") and "=" not in option and option != "--":
            return []
        if not option.startswith("--") and option[-1] in _WRAPPERS[wrapper]:
            if len(option) > 2:
                return []
            arguments = arguments[1:]
    return arguments[1:] if wrapper in _TAKE_AN_OPERAND else arguments


def _program(words: list[str]) -> str:
    """A step's program, looking through variables, wrappers and interpreters."""
    wrapper = ""
    for _ in range(_DEEPEST):
        words = words[next((n for n, word in enumerate(words) if not _ASSIGNMENT.match(word)), len(words)) :]
        name = _file_name(words[0]) if words else ""
        if name in _SIDE_STEPS:
            return name
        if not _FILE_NAME.fullmatch(name) or "=" in words[0]:
            break
        if name not in _WRAPPERS:
            return _script(name, words[1:]) or name
        wrapper, words = name, _wrapped(name, words[1:])
    return wrapper


def _script(name: str, arguments: list[str]) -> str | None:
    """What an interpreter runs. run-parts runs a folder of scripts."""
    operands = [word for word in arguments if not word.startswith("-")]
    if not operands or not (name == "run-parts" or _INTERPRETER.fullmatch(name)):
        return None
    options, script = arguments[: arguments.index(operands[0])], _file_name(operands[0].rstrip("/"))
    if _SHELL.fullmatch(name) and options and options[-1].endswith("c"):
        return program(operands[0][1:-1]) if operands[0][0] in "'\"" else None
    is_script = options in ([], ["-m"], ["--report"]) or _SCRIPT.search(script)
    return script if is_script and _FILE_NAME.fullmatch(script) else None


def program(command: str) -> str | None:
    """`cd /srv && TOKEN=x python3 bin/backup.py` is backup. Never a variable or an argument to the work."""
    found = [name for name in map(_program, _steps(command)) if name]
    main = [name for name in found if name not in _SIDE_STEPS and not _INTERPRETER.fullmatch(name)]
    name = main[0] if main else next(filter(_FILE_NAME.fullmatch, reversed(found)), None)
    return name and _SCRIPT.sub("", name)


def starts_a_command(word: str) -> bool:
    """Whether the word alone shows that a command begins with it, on any machine."""
    return bool(
        any(word in known for known in (_OPENERS, _SIDE_STEPS, _WRAPPERS))
        or word.startswith("(")
        or _INTERPRETER.fullmatch(word)
        or _ASSIGNMENT.match(word)
        or _SCRIPT.search(word)
    )
