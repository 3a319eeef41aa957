"""What a bisection says: the user's own line, messages as they were printed, and its notes."""

from bisecting import ENDS, write_ends

LOCK = """version = 1
requires-python = ">=3.9"
[[package]]
name = "mine"
version = "1"
source = {{ virtual = "." }}
dependencies = [{{ name = "alpha" }}]
[[package]]
name = "alpha"
version = "{}"
source = {{ registry = "{}" }}
"""
UNNEEDED = '[[package]]\nname = "spare{}"\nversion = "1"\nsource = {{ registry = "{}" }}\n'


def test_the_answer_names_the_users_line_and_keeps_versions(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise AttributeError('work was removed in v0.6.0')")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("app/__init__.py", "import alpha\ndef fit():\n    return alpha.work(1)\n")
    lastgood.write("train.py", "import app\napp.fit()\n")

    done = lastgood("bisect", *ENDS, "--", "python", "train.py")

    assert "  At       app/__init__.py:3: return alpha.work(1)\n" in done.stdout
    assert "fail: AttributeError: work was removed in v0.6.0\n" in done.stderr
    assert "removed in v0.6.0" in lastgood("show", "--trials").stdout
    cause = lastgood.json("show")["causes"][0]
    assert (cause["location"], cause["statement"]) == ("app/__init__.py:3", "return alpha.work(1)")


def test_caveats_come_first_and_routine_notes_are_counted(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise KeyError")
    index.add("beta", "1")
    index.add("gamma", "1", requires=["beta"])
    spares = "".join(UNNEEDED.format(n, index.url) for n in range(30))
    lastgood.write("uv.lock", LOCK.format(1, index.url) + spares)
    lastgood.write("bad.txt", "alpha==2\ngamma==1\nwindows==1; os_name == 'nt'\n")
    lastgood.write("case.py", "import alpha\nalpha.work(1)\n")

    done = lastgood("bisect", "--good", "uv.lock", "--bad", "bad.txt", "case.py")

    assert done.stderr.index("warning: bad.txt: filled in") < done.stderr.index("trial:1")
    assert "Note: bad.txt: filled in" in done.stdout and "Note: 31 routine notes" in done.stdout
    assert "spare" not in done.stdout + done.stderr
    answer = lastgood.json("show")
    assert len(answer["notes"]) - len(answer["caveats"]) == 31
    assert sum("spare" in note for note in answer["notes"]) == 30


def test_the_failure_does_not_show_the_cache(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise OSError(f'cannot read {__file__}')")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", "import alpha\nalpha.work(1)\n")

    done = lastgood("bisect", *ENDS, "case.py")

    assert "  Failure  OSError: cannot read …/site-packages/alpha" in done.stdout
    assert "(OSError: cannot read .../site-packages/alpha" in lastgood("pin", "bad.txt").stdout
