"""`lastgood case record` says why a bisection has no case to record into."""

import pytest

ENDS = ("--good", "good.txt", "--bad", "bad.txt")


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        ((), "it was started without a case"),
        (("--", "python", "-c", "pass"), "it ran a command"),
        (("--twin", "c"), "it ran working.py"),
    ],
    ids=["installation", "command", "twin"],
)
def test_a_bisection_without_a_case_is_refused(lastgood, index, subject, reason):
    index.add("alpha", "1.0", "1.1")
    lastgood.write("good.txt", "alpha==1.0\n")
    lastgood.write("bad.txt", "alpha==1.1\n")
    lastgood.write_case("c", "pass", "pass")
    lastgood("bisect", *ENDS, *subject, status=3)

    refusal = lastgood("case", "record", status=2).stderr
    assert f"cannot record the latest bisection: {reason}" in refusal
