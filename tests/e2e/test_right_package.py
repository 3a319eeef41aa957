"""The package that is named is the one whose release broke the user's own environment."""

import pytest
from bisecting import ENDS, RAISES, blames, script, write_ends


@pytest.mark.parametrize("first_with_core", ["2", "4"])
def test_the_releases_of_an_added_dependency_are_searched(lastgood, index, first_with_core):
    index.add("core", "1", "2", "3")
    index.add("core", "4", "5", "6", body=RAISES)
    for version in "1234":
        needs = ["core"] * (version >= first_with_core)
        index.add("alpha", version, imports=needs, requires=[f"{name}>=2" for name in needs])
    write_ends(lastgood, "alpha==1", "alpha==4 core==6")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer)[0][0] == ("core", "3", "4", "culprit")
    assert (answer["pins"], answer["pins_verified"]) == (["core==3"], True)


def test_an_added_dependency_whose_releases_all_fail_is_cleared(lastgood, index):
    index.add("core", *"123456")
    index.add("alpha", "1")
    index.add("alpha", "2", imports=["core"], requires=["core"], body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2 core==6")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == [[("alpha", "1", "2", "culprit")]]


def test_what_only_the_pin_needs_is_no_second_cause(lastgood, index):
    old_build = "if arrays.__version__ >= '3': raise ValueError('dtype size changed')"
    index.add("arrays", *"1234")
    index.add("learn", "1", "2", imports=["arrays"], requires=["arrays"], top=old_build)
    index.add("learn", "3", "4", imports=["arrays"], requires=["arrays"], body=RAISES)
    write_ends(lastgood, "learn==1 arrays==1", "learn==4 arrays==4")
    lastgood.write("case.py", script("learn"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == [[("learn", "2", "3", "culprit")]]
    assert (sorted(answer["pins"]), answer["pins_verified"]) == (["arrays==2", "learn==2"], True)
    assert any("The pin also changes arrays" in note for note in answer["notes"])


def test_a_second_cause_below_the_pinned_package_is_still_one(lastgood, index):
    index.add("arrays", "1", "2")
    index.add("arrays", "3", "4", body="raise TypeError('cannot convert')")
    index.add("learn", "1", "2", imports=["arrays"], requires=["arrays"])
    index.add("learn", "3", "4", imports=["arrays"], requires=["arrays"], top=RAISES)
    write_ends(lastgood, "learn==1 arrays==1", "learn==4 arrays==4")
    lastgood.write("case.py", script("learn"))

    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [
        [("learn", "2", "3", "culprit")],
        [("arrays", "2", "3", "culprit")],
    ]
