"""`lastgood check`: known failures by environment, and by pasted log."""

import textwrap

import pytest

MESSAGE = "ValueError: Target does not support this comparison of 8 lanes"
TRACEBACK = f'Traceback (most recent call last):\n  File "a.py", line 1\n{MESSAGE}\n'
PASTES = {
    "plain": TRACEBACK,
    "windows": TRACEBACK.replace("\n", "\r\n").encode("utf-16"),
    "jupyter": "\x1b[0;31mValueError\x1b[0m      Traceback (most recent call last)\n"
    + MESSAGE.replace("ValueError", "\x1b[0;31mValueError\x1b[0m"),
    "from a web page": TRACEBACK.replace(" ", "\N{NO-BREAK SPACE}"),
    "wrapped": textwrap.fill(MESSAGE, 24),
    "cut and stamped": "".join(
        f"2025-03-01T10:00:00.123Z {MESSAGE[at : at + 25]}\n" for at in range(0, len(MESSAGE), 25)
    ),
}


@pytest.fixture(autouse=True)
def corpus(lastgood):
    for name, when, pattern in [
        ("brief", "alpha==9", "this comparison"),
        ("compare", "alpha>=2 or alpha-cpu>=2", "ValueError: Target does not support this comp"),
        ("crash", "alpha<1", "SIGSEGV|Segmentation fault"),
        ("wrong", "pytest", "AssertionError.*"),
    ]:
        known = [{"when": [when], "pattern": pattern}]
        fields = {
            "requirements": ["alpha"],
            "workaround": "Do without.",
            "title": f"The {name} case",
        }
        lastgood.write_case(name, "pass", known_failures=known, **fields)


def matches(answer):
    return [(found["case"], found["match"]) for found in answer["known_failures"]]


def test_an_environment(lastgood):
    lastgood.write("new.txt", "alpha-cpu==2.1\n")
    lastgood.write("old.txt", "alpha==1.5  # 2.0 raises ValueError: this comparison\n")

    assert lastgood("check", "new.txt").stdout == (
        "compare: The compare case\n"
        "  Kind        error\n"
        "  Target      cpu\n"
        "  Installed   alpha-cpu==2.1\n"
        "  Affects     alpha>=2 or alpha-cpu>=2\n"
        "  Workaround  Do without.\n"
        "\n"
        "Known failures that apply to new.txt: 1 (cases searched: 4). Nothing was run.\n"
        "Only versions were compared: "
        "a failure affects you only if your code does what its case does.\n"
    )
    lastgood("check", "--exit-code", "new.txt", status=1)
    lastgood("check", "--exit-code", input="alpha==2\n", status=1)
    assert lastgood.json("check", "--exit-code", "old.txt")["known_failures"] == []
    assert [found["case"] for found in lastgood.json("check")["known_failures"]] == ["wrong"]
    assert not (lastgood.folder / ".lastgood").exists()


@pytest.mark.parametrize("paste", PASTES)
def test_a_log_however_it_is_pasted_or_given(lastgood, paste):
    path = lastgood.write("log", PASTES[paste])
    for arguments in (["--log", "log"], ["log"], ["--log", "-"], ["-"], []):
        with path.open() as stdin:
            answer = lastgood.json("check", *arguments, stdin=stdin)
        assert matches(answer) == [("compare", "strong"), ("brief", "weak")]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("Segmentation fault (core dumped)", []),
        ("AssertionError", []),
        ("AssertionError: some long message that has nothing to do with it", []),
        ('File "site-packages/alpha/core.py"\nSegmentation fault', [("crash", "weak")]),
    ],
)
def test_a_commonplace_failure_is_no_strong_match(lastgood, log, expected):
    assert matches(lastgood.json("check", "--exit-code", input=log)) == expected


def test_a_message_that_others_give_too_is_strong_only_with_what_the_case_mentions(lastgood):
    message = "ValueError: Only interpret mode is supported on CPU backend"
    known = [{"when": ["beta"], "pattern": message, "mentions": "platform_dependent"}]
    lastgood.write_case("branch", "pass", known_failures=known)
    assert matches(lastgood.json("check", input=message)) == [("branch", "weak")]
    log = f"    platform_dependent(x)\n{message}"
    assert matches(lastgood.json("check", input=log)) == [("branch", "strong")]


def test_the_words_of_numpys_assertion_tell_nothing(lastgood):
    message = "AssertionError: Not equal to tolerance rtol=1e-07, atol=0"
    known = [{"when": ["beta"], "kind": "memory", "pattern": message}]
    lastgood.write_case("numbers", "pass", known_failures=known)
    assert matches(lastgood.json("check", input=message)) == []


def test_alternatives_are_set_apart_from_the_other_conditions(lastgood):
    lastgood.write_case("two", "pass", known_failures=[{"when": ["beta", "gamma or delta"]}])
    assert "beta and (gamma or delta)\n" in lastgood("check", input="beta==1\ndelta==1\n").stdout


def test_a_title_that_is_only_the_name_is_not_repeated(lastgood):
    lastgood.write_case("bare", "pass", known_failures=[{"when": ["beta"]}])
    assert lastgood("check", input="beta==1\n").stdout.startswith("bare\n")


def test_a_broken_environment_is_not_taken_for_a_log(lastgood):
    lastgood.write("loose.txt", "alpha=>2\n")
    assert "loose.txt:1" in lastgood("check", "loose.txt", status=2).stderr


def test_where_nothing_is_known_it_suggests_a_bisection(lastgood):
    frames = ["/home/me/my train.py", "/v/lib/python3.11/site-packages/flax/linen/module.py"]
    frames += ["/v/lib/python3.11/site-packages/jax/_src/api.py", "/v/site-packages/orbax/core.py"]
    frames.append("/v/site-packages/IPython/core/interactiveshell.py")
    log = "".join(f'  File "{path}", line 1, in f\n' for path in frames)
    lastgood.write("error.log", f"Traceback (most recent call last):\n{log}KeyError: 'new'\n")
    lastgood.write("sound.txt", "alpha==1\n")

    packages = "--with flax --with jax --with orbax-checkpoint"
    command = f"lastgood bisect --good YYYY-MM-DD --bad .venv {packages} 'my train.py'"
    assert command in lastgood("check", "error.log").stdout
    assert "--bad sound.txt --with PACKAGE" in lastgood.json("check", "sound.txt")["next"]
