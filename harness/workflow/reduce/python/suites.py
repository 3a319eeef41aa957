"""Turn one pytest test into a script that calls it, with its fixtures and parameters."""

from __future__ import annotations

import ast
import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import trees
from gathering import Gatherer, find_import_root
from parsing import Refusal
from program import add_opening

MOST_GUESSES = 4
MOST_CHOICES = 1000
BUILT_IN_FIXTURES = {
    "tmp_path": "import pathlib, tempfile\ntmp_path = pathlib.Path(tempfile.mkdtemp())",
    "monkeypatch": "import pytest\nmonkeypatch = pytest.MonkeyPatch()",
}
# For what only pytest can set up. It ends as the test did.
THROUGH_PYTEST = """
if __name__ == "__main__":
    import pytest
    errors = []
    class Catch:
        def pytest_exception_interact(self, call):
            errors.append(call.excinfo.value)
    pytest.main(["-c", "/dev/null", "--noconftest", __file__ + {selector!r}], [Catch()])
    if errors:
        raise errors[0]
"""

Choice = dict[str, ast.expr]  # a value for each of some parameters


class NeedsPytest(Exception):
    pass


def find_file(gatherer: Gatherer, name: str) -> Path:
    """A test's ID starts at pytest's root folder, which need not be where it ran."""
    places = [each / name for each in (gatherer.directory, *gatherer.directory.parents)]
    places += [Path(each) for each in gatherer.order.opened if each.endswith(f"/{name}")]
    found = next((each for each in places if each.is_file() and each.suffix == ".py"), None)
    if not found:
        raise Refusal(f"the test {gatherer.order.test} is in no Python file of the project")
    return found


def read_in_package(gatherer: Gatherer, path: Path) -> ast.Module:
    root = find_import_root(path)
    gatherer.roots.insert(0, root)
    return gatherer.read(path, ".".join(path.parent.relative_to(root).parts))


def read_with_conftests(gatherer: Gatherer, path: Path) -> ast.Module:
    folders = [each for each in path.parents if each.is_relative_to(gatherer.directory)]
    files = [each / "conftest.py" for each in folders[::-1] if (each / "conftest.py").is_file()]
    body = [each for file in (*files, path) for each in read_in_package(gatherer, file).body]
    is_guard = re.compile(r"if __name__ ==").match
    body = [
        each for each in body if not isinstance(each, ast.If) or not is_guard(ast.unparse(each))
    ]
    return add_opening(ast.Module(body, []), "")


def list_marks(node: ast.AST, name: str) -> list[ast.expr]:
    decorators = getattr(node, "decorator_list", [])
    return [each for each in decorators if re.match(rf"([\w.]+\.)?{name}\b", ast.unparse(each))]


def find_member(body: list[ast.stmt], name: str) -> ast.stmt | None:
    return next((each for each in body[::-1] if getattr(each, "name", None) == name), None)


def list_elements(values: ast.expr, module: ast.Module, wanted: str) -> list[ast.expr]:
    for each in module.body:
        if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) == ast.unparse(values):
            values = each.value
    if isinstance(values, (ast.List, ast.Tuple)):
        return values.elts
    count = max(
        [MOST_GUESSES, *(int(each) + 1 for each in re.findall(r"[a-z](\d{1,3})\b", wanted))]
    )
    return [trees.parse_expression(f"list({ast.unparse(values)})[{i}]") for i in range(count)]


def list_choices(mark: ast.Call, module: ast.Module, wanted: str) -> Iterator[tuple[int, Choice]]:
    """Give each set of a mark's values, with how many parts of the wanted ID pytest makes of it."""
    names = re.findall(r"\w+", " ".join(trees.texts(mark.args[0])))
    ids = next((list(trees.texts(each)) for each in mark.keywords if each.arg == "ids"), [])
    for index, element in enumerate(list_elements(mark.args[1], module, wanted)):
        parts = ids[index : index + 1] + [f"{name}{index}" for name in names]
        if isinstance(element, ast.Call) and ast.unparse(element.func).endswith("param"):
            parts += [text for each in element.keywords for text in trees.texts(each)]
            values = element.args
        elif len(names) == 1:
            values = [element]
        else:
            picks = [f"({ast.unparse(element)})[{i}]" for i in range(len(names))]
            values = getattr(element, "elts", None) or list(map(trees.parse_expression, picks))
        parts += [ast.unparse(each).strip("'").rpartition(".")[2] for each in values]
        yield sum(f"-{part}-" in f"-{wanted}-" for part in parts), dict(zip(names, values))


def guess_parameters(nodes: list[ast.stmt], module: ast.Module, wanted: str) -> list[Choice]:
    marks = [each for node in nodes for each in list_marks(node, "parametrize")]
    lists = [
        sorted(list_choices(mark, module, wanted), key=lambda each: -each[0])
        for mark in marks
        if isinstance(mark, ast.Call) and len(mark.args) > 1
    ]
    guesses = list(itertools.islice(itertools.product(*lists), MOST_CHOICES))
    guesses.sort(key=lambda guess: -sum(score for score, _ in guess))
    return [
        {name: value for _, choice in guess for name, value in choice.items()}
        for guess in guesses[:MOST_GUESSES]
    ]


class Caller:
    """Writes the statements that set a test up and call it. It changes the module."""

    def __init__(self, module: ast.Module, parameters: Choice) -> None:
        self.body = [trees.assign_name(name, value) for name, value in parameters.items()]
        self.ready = {*parameters, "self"}
        self.fixtures: dict[str, tuple[str, ast.FunctionDef]] = {}
        self.automatic: list[str] = []
        self.take_fixtures(module.body, "")

    def take_fixtures(self, body: list[ast.stmt], receiver: str) -> None:
        """Make plain functions of them, under names that leave theirs for their values."""
        for function in (each for each in body if isinstance(each, ast.FunctionDef)):
            for mark in list_marks(function, "fixture"):
                options = {each.arg: each.value for each in getattr(mark, "keywords", [])}
                name = next(trees.texts(options["name"])) if "name" in options else function.name
                function.decorator_list.remove(mark)
                function.name = f"make_{name}"
                self.fixtures[name] = (receiver + function.name, function)
                self.automatic += [name] * ("autouse" in options)

    def provide(self, name: str) -> None:
        if name in self.ready:
            return
        self.ready.add(name)
        if name in self.fixtures:
            called, function = self.fixtures[name]
            call = self.write_call(called, function)
            yields = any(isinstance(each, ast.Yield) for each in ast.walk(function))
            # The generator has a name, or its clean-up would run at once.
            making = f"{name}_steps = {call}\n{name} = next({name}_steps)"
            self.body += trees.parse(making if yields else f"{name} = {call}")
        elif name in BUILT_IN_FIXTURES:
            self.body += trees.parse(BUILT_IN_FIXTURES[name])
        else:
            raise NeedsPytest(name)

    def write_call(self, called: str, function: ast.FunctionDef) -> str:
        names = [each.arg for each in function.args.args if each.arg != "self"]
        names = names[: len(names) - len(function.args.defaults)]
        for name in names:
            self.provide(name)
        return f"{called}({', '.join(names)})"

    def call(self, owner: ast.ClassDef | None, test: ast.FunctionDef) -> None:
        if owner:
            self.body += trees.parse(f"self = {owner.name}()")
            self.take_fixtures(owner.body, "self.")
        for name in self.automatic:
            self.provide(name)
        for name in ("setup_class", "setup_method", "setup"):
            hook = find_member(owner.body, name) if owner else None
            if isinstance(hook, ast.FunctionDef):
                self.body += trees.parse(f"self.{name}({'None' * (len(hook.args.args) > 1)})")
        for node in (owner, test):
            for mark in list_marks(node, r"mark") if node else []:
                vars(node)["decorator_list"].remove(mark)
        call = self.write_call(("self." if owner else "") + test.name, test)
        self.body += trees.parse(call)


def write_direct_calls(module: ast.Module, names: list[str], wanted: str) -> Iterator[ast.Module]:
    def find(tree: ast.Module) -> tuple[ast.ClassDef | None, ast.stmt | None]:
        owner = find_member(tree.body, names[0]) if len(names) == 2 else None
        if isinstance(owner, ast.ClassDef):
            return owner, find_member(owner.body, names[1])
        return None, find_member(tree.body, names[0])

    owner, test = find(module)
    # unittest knows its own set-up, and the tests that a decorator or a base class has made.
    if owner and owner.bases:
        source = f"{owner.name}.setUpClass()\n{owner.name}({names[1]!r}).debug()"
        yield ast.Module(module.body + trees.parse(source), [])
    for parameters in guess_parameters([each for each in (owner, test) if each], module, wanted):
        script = trees.rewrite(module, {})
        owner, test = find(script)
        if isinstance(test, ast.FunctionDef):
            caller = Caller(script, parameters)
            caller.call(owner, test)
            yield ast.Module(script.body + caller.body, [])


def list_scripts(gatherer: Gatherer, test: str) -> list[ast.Module]:
    plain, _, wanted = test.partition("[")
    file, *names = plain.split("::")
    module = read_with_conftests(gatherer, find_file(gatherer, file))
    scripts = [] if names else [module]  # It fails as it is collected.
    with contextlib.suppress(NeedsPytest):
        for script in write_direct_calls(module, names, wanted[:-1]) if names else []:
            scripts.append(script)
    ending = trees.parse(THROUGH_PYTEST.format(selector=test[len(file) :]))
    return [*scripts, ast.Module(module.body + ending, [])]
