"""Run a target's prelude, a case's script and the target's check in one interpreter.

Arguments: SCRIPT FOLDER PRELUDE CHECK [SOURCE]. FOLDER is where SCRIPT really lies. PRELUDE and
CHECK may be empty. SOURCE is the Python of a SCRIPT that is a notebook.
"""

import _imp
import _warnings
import builtins
import os
import sys

import _lastgood_recorder as recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

Module = type(sys)
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
NOTEBOOK_HEADER = b"# Converted from a notebook by lastgood."
EVERY_WARNING_IS_AN_ERROR = ("error", None, Warning, None, 0)


def load_notebook_runner() -> "Any":
    """Only when it is needed, since it imports more than a script would."""
    sys.path.append(os.path.dirname(recorder.__file__))
    try:
        return __import__("_lastgood_notebook")
    finally:
        sys.path.pop()


def compile_through_exec(source: "str | bytes") -> "CodeType | None":
    """Stop exec() before its first statement, and take its code. None at an error or a warning."""
    namespace: dict[str, object] = {}
    compiled = []

    def stop(frame: "FrameType", event: str, argument: object) -> None:
        if frame.f_globals is namespace:  # and not the codec of a coding line
            compiled.append(frame.f_code)
            raise InterruptedError

    try:
        sys.setprofile(stop)
    except Exception:
        return None  # An audit hook forbids it.
    if sys.getprofile() is not stop:
        return None  # The same in Python 3.8, which does not raise.
    filters: Any = _warnings.filters
    filters.insert(0, EVERY_WARNING_IS_AN_ERROR)
    try:
        exec(source, namespace)
    except Exception:
        sys.setprofile(None)
    filters.remove(EVERY_WARNING_IS_AN_ERROR)
    return compiled[0] if compiled else None


def compile_script(source: "str | bytes", path: str) -> "CodeType":
    """The first compile() builds the classes of ast, which adds an eighth to Python's start."""
    is_untouched = "warnings" not in sys.modules and not (sys.getprofile() or sys.gettrace())
    code = compile_through_exec(source) if is_untouched else None
    if code is None:
        return compile(source, path, "exec", dont_inherit=True)
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


def execute(path: str, namespace: "dict[str, object]", source_path: str = "") -> None:
    """Return if the file runs to its end, or exits with success."""
    with open(source_path or path, "rb", buffering=0) as file:
        content = file.read()
    source = content.decode("utf-16") if content.startswith(UTF16_MARKS) else content
    namespace.update(__file__=path, __builtins__=builtins)
    notebook = load_notebook_runner() if content.startswith(NOTEBOOK_HEADER) else None
    try:
        if notebook:
            notebook.run(content.decode(), path, namespace, is_notebook=bool(source_path))
        else:
            exec(compile_script(source, path), namespace)
    except SystemExit as request:
        if request.code is not None and request.code != 0:
            recorder.record_exit(request.code)
            raise
    except BaseException as error:
        # Not left to the recorder's hook, which libraries replace with their own.
        while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
            error.__traceback__ = error.__traceback__.tb_next
        recorder.record_exception(error)
        show = notebook.show_exception if notebook else sys.excepthook
        show(type(error), error, error.__traceback__)
        raise SystemExit(1) from None


def hand_path_to_children(ours: str) -> None:
    """They find the recorder through our sitecustomize, which this process can do without."""
    inherited = os.environ.get("PYTHONPATH", "")
    if not inherited.startswith(ours):
        os.environ["PYTHONPATH"] = f"{ours}:{inherited}" if inherited else ours
    # By the hash that ends its path, since Python has also added it with links resolved.
    content_hash = os.path.basename(ours)
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(content_hash)]


def main(script: str, folder: str, prelude: str, check: str, source: str = "") -> None:
    recorder.install()
    process = os.getpid()
    target = Module("_lastgood_target")
    case = Module("__main__")
    sys.modules[target.__name__] = target
    sys.modules["_lastgood_start"] = sys.modules["__main__"]
    sys.modules["__main__"] = case
    sys.argv[:] = [script]
    hand_path_to_children(os.path.dirname(recorder.__file__))

    if prelude:
        execute(prelude, vars(target))
    sys.path.insert(0, folder)
    recorder.record("stage", "script")
    execute(script, vars(case), source)
    if os.getpid() != process:
        return  # A child that the script forked.
    if check:
        recorder.record("stage", "check")
        execute(check, vars(target))
    recorder.record("stage", "done")
