# What the cells below use in place of IPython.
import os as _os
import re as _re
import subprocess as _subprocess
import sys as _sys

display = print


def get_ipython() -> None:
    return None


def _magic_expand(text: str) -> str:
    """Fill in $name and {expression}, or else leave all of it to the shell."""
    caller = _sys._getframe(2)
    names = {**caller.f_globals, **caller.f_locals}

    def fill(match: "_re.Match[str]") -> str:
        return match[1][0] if match[1] else str(eval(match[2] or match[3], names))

    try:
        return _re.sub(r"(\$\$|{{|}})|\$([\w.]*\w)(?=(?:[^']*'[^']*')*[^']*$)|{(.+?)}", fill, text)
    except Exception:
        return text


def _magic_script(script: str, check: bool = True) -> None:
    status = _subprocess.run(["bash", "-c", script], stdin=_subprocess.DEVNULL).returncode
    if status and check:
        raise SystemExit(status if status > 0 else 128 - status)


def _magic_shell(line: str) -> None:
    """A line that fails is passed over, as in a notebook, unless it runs Python."""
    line = _magic_expand(line)
    runs_python = r"(^|[;&|])\s*(\w+=\S*\s+)*(\S*python[\d.]*|pytest|torchrun|accelerate)(\s|$)"
    _magic_script(line, check=bool(_re.search(runs_python, line)))


def _magic_output(line: str) -> "list[str]":
    return _subprocess.getoutput(_magic_expand(line)).splitlines()


def _magic_cd(line: str) -> None:
    try:
        _os.chdir(_os.path.expanduser(_magic_expand(line).strip("'\"") or "~"))
    except OSError as error:
        print(error)


def _magic_env(line: str) -> "str | None":
    name, *value = _re.split(r"\s*=\s*" if "=" in line else r"\s+", _magic_expand(line), maxsplit=1)
    if value:
        _os.environ[name] = value[0]
    return _os.environ.get(name)


def _magic_run(line: str) -> None:
    words = __import__("shlex").split(_magic_expand(line))
    shares_names = words[0] == "-i"
    before, _sys.argv = _sys.argv, words[shares_names:]
    try:
        run_path = __import__("runpy").run_path
        globals().update(run_path(_sys.argv[0], globals() if shares_names else {}, "__main__"))
    except SystemExit as request:
        if request.code:
            raise
    finally:
        _sys.argv = before


def _magic_writefile(line: str, text: str) -> None:
    *options, path = __import__("shlex").split(_magic_expand(line))
    with open(_os.path.expanduser(path), "a" if options else "w", encoding="utf-8") as file:
        file.write(text)
