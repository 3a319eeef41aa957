"""A pytest plug-in that runs only the tests that lastgood asks for, and records how each ends.

Each line of the file $LASTGOOD_TESTS is a JSON list: "only" or "done", and a node ID. The
hooks here are those that every release since pytest 4 has, with the same arguments.
"""

import json
import os
import time

import _lastgood_recorder as recorder
import pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

RUNNER_MODULES = ("_pytest", "pluggy", "importlib", "_frozen_importlib", "unittest", "_lastgood_")
COLLECTION_WRAPPERS = ("CollectError", "ConftestImportFailure")


def record_failure(error: "BaseException | None", report: "Any") -> None:
    if error is None:
        recorder.record("test-output", str(report.longrepr)[-recorder.MESSAGE_LIMIT :])
        return
    if type(error).__name__ in COLLECTION_WRAPPERS:
        error = error.__cause__ or error.__context__ or error
    stack = error.__traceback__
    while stack and stack.tb_next:
        if not str(stack.tb_frame.f_globals.get("__name__")).startswith(RUNNER_MODULES):
            break
        stack = stack.tb_next
    recorder.record_exception(error.with_traceback(stack))


def hide_from_children() -> None:
    """Tests may start a pytest of their own, which is none of our business."""
    os.environ.pop("LASTGOOD_TESTS", None)
    plugins = os.environ.pop("PYTEST_PLUGINS", "").split(",")
    others = [name for name in plugins if name and name != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)


class Watcher:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        self.only = {node for kind, node in rows if kind == "only"}
        self.done = {node for kind, node in rows if kind == "done"}
        self.files = {node.partition("::")[0] for node in self.only}
        self.reports: list[Any] = []
        self.error: BaseException | None = None
        self.is_running = False
        self.now = time.time  # A test may replace the clock.

    def is_wanted(self, node: str) -> bool:
        return node not in self.done and (not self.only or node in self.only)

    def can_pass_over(self, collector: "Any") -> bool:
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return False
        # pytest stops if an argument names a test in a file that has none.
        if any("::" in str(argument) for argument in collector.config.args):
            return False
        node = collector.nodeid
        return node in self.done or (bool(self.only) and node not in self.files)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: "Any") -> "Generator[None, Any, None]":
        node = "" if collector.nodeid == "." else collector.nodeid
        if self.can_pass_over(collector):
            collector.collect = list
        recorder.record("test-start", node, str(self.now()))
        result = yield
        if result.excinfo is not None:
            return
        report = result.get_result()
        if report.passed:
            recorder.record("test-end", node, "collected", "0")
            return
        caught = getattr(getattr(report, "call", None), "excinfo", None)
        self.record_end(node, [report], caught and caught.value)

    def pytest_exception_interact(self, call: "Any") -> None:
        self.error = self.error or call.excinfo.value

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: "list[Any]") -> None:
        items[:] = [item for item in items if self.is_wanted(item.nodeid)]

    def pytest_runtest_logreport(self, report: "Any") -> None:
        if self.is_running:
            self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: "Any") -> "Generator[None, Any, None]":
        hide_from_children()
        self.reports, self.error, self.is_running = [], None, True
        recorder.record("test-start", item.nodeid, str(self.now()))
        result = yield
        self.is_running = False
        if result.excinfo is None:
            self.record_end(item.nodeid, self.reports, self.error)

    def record_end(self, node: str, reports: "list[Any]", error: "BaseException | None") -> None:
        failed = [report for report in reports if report.failed]
        if failed:
            record_failure(error, failed[0])
        ran = any(report.passed and report.when == "call" for report in reports)
        state = "failed" if failed else "passed" if ran else "skipped"
        seconds = sum(getattr(report, "duration", 0) for report in reports)
        recorder.record("test-end", node, state, f"{seconds:.3f}")


def pytest_configure(config: "Any") -> None:
    path = os.environ.get("LASTGOOD_TESTS")
    if not path:
        return
    # One failure must not keep the other tests from running.
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True
    config.pluginmanager.register(Watcher(path))
