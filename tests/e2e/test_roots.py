"""A failure is known by its root, under a test runner too."""

import json
import sys

import pytest
from bisecting import ENDS, blames, write_ends

TESTS = {
    "from": "try: alpha.work(1)\n    except Exception as e: raise OSError('no model') from e",
    "child": "subprocess.run([sys.executable, '-c', 'import alpha; alpha.work(1)'], check=True)",
    "worker": "with multiprocessing.Pool(1) as pool: pool.apply(alpha.work, [1])",
    "group": "try: alpha.work(1)\n    except Exception as e: caught = e\n"
    "    raise ExceptionGroup('tasks', [caught])",
}


@pytest.mark.parametrize("kind", TESTS)
def test_pytest_shows_the_root(lastgood, kind):
    if kind == "group" and sys.version_info < (3, 11):
        pytest.skip("this Python has no ExceptionGroup")
    lastgood.write("alpha.py", "def work(x):\n    raise KeyError('layout')\n")
    imports = "import alpha, multiprocessing, subprocess, sys"
    lastgood.write("test_it.py", f"{imports}\ndef test_it():\n    {TESTS[kind]}\n")
    done = lastgood.json("run", "--env", sys.prefix, "--", "python", "-m", "pytest", status=1)
    assert '"signature": "KeyError: \'layout\'' in json.dumps(done)


def test_a_cause_that_only_shows_another_stack_is_no_root(lastgood):
    lastgood.write(
        "case.py",
        "class JaxStackTraceBeforeTransformation(Exception): pass\n"
        "try: raise JaxStackTraceBeforeTransformation('KeyError: 1')\n"
        "except Exception as note: raise KeyError('layout') from note\n",
    )
    done = lastgood.json("run", "--env", sys.prefix, "case.py", status=1)
    assert '"signature": "KeyError: \'layout\'"' in json.dumps(done)


def test_an_error_that_quotes_its_own_type_names_it_once(lastgood):
    lastgood.write("case.py", "raise TypeError('in user code:\\n\\n    TypeError: no layout')\n")
    shown = lastgood("run", "--env", sys.prefix, "case.py", status=1).stdout
    assert "TypeError: no layout" in shown and "TypeError: TypeError" not in shown


def test_a_wrapped_error_that_was_mended_is_not_blamed(lastgood, index):
    index.add("alpha", "1", "2")
    index.add("alpha", "3", "4", "5", "6", body="raise OSError('data file missing')")
    index.add("alpha", "7")
    index.add("alpha", "8", "9", body="raise OSError('wrong layout')")
    write_ends(lastgood, "alpha==1", "alpha==9")
    lastgood.write("case.py", f"import alpha\nif True:\n    {TESTS['from']}\n")
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("alpha", "7", "8", "culprit")]]
    assert answer["causes"][0]["signature"] == "OSError: wrong layout, raised as OSError: no model"
