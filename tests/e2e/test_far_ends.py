"""Ends that are years apart, between which much fails on import."""

from datetime import date

from bisecting import ENDS, RAISES, blames, script, write_ends


def count_import_failures(answer):
    return sum("ImportError" in (trial["signature"] or "") for trial in answer["trials"])


def test_the_days_between_are_searched_once_a_mix_fails_on_import(lastgood, index):
    """Each frame needs the helper5 of its own year, and does not say so."""
    helpers = [f"helper{number}" for number in range(6)]
    for number in range(1, 13):
        year = 2020 + (number - 1) // 3
        index.add(
            "frame",
            str(number),
            uploaded=date(year, number, 2),
            imports=helpers,
            requires=helpers,
            top=f"if helper5.__version__ < '{year}': raise ImportError('helper5 is too old')",
            body=RAISES * (number >= 8),
        )
    for name in helpers:
        for year in range(2020, 2024):
            index.add(name, str(year), uploaded=date(year, 1, 1))
    lastgood.write("case.py", script("frame"))
    days = ("--good", "2020-01-31", "--bad", "2023-12-31", "--with", "frame")

    answer = lastgood.json("bisect", *days, "case.py")

    assert blames(answer) == [[("frame", "7", "8", "culprit")]]
    assert any(trial["label"].startswith("as of frame ") for trial in answer["trials"])
    ways = [trial for trial in answer["trials"] if trial["purpose"] in ("packages", "releases")]
    assert count_import_failures({"trials": ways}) == 1


def test_releases_that_fail_on_import_alike_are_not_all_run(lastgood, index):
    between = [str(number) for number in range(2, 14)]
    index.add("alpha", "1")
    index.add("alpha", *between, top="raise ImportError('libcudnn.so.8 is missing')")
    index.add("alpha", "14", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==14")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == [[("alpha", "1", "14", "culprit")]]
    assert answer["causes"][0]["changes"][0]["untested"] == between
    assert count_import_failures(answer) == 5  # the outermost, two more, and one again


def test_the_twin_is_spared_an_import_that_it_has_failed_at(lastgood, index):
    index.add("alpha", "1", body=RAISES)
    for number in (2, 3, 4):
        index.add(
            "alpha",
            str(number),
            top=f"raise ImportError('undefined symbol: {'abc'[: number - 1]}')",
        )
    index.add("alpha", "5")
    write_ends(lastgood, "alpha==5", "alpha==1")
    lastgood.write_case("layout", "import alpha\nalpha.work(1)", "import alpha")

    answer = lastgood.json("bisect", "--broken", "bad.txt", "--fixed", "good.txt", "layout")

    (change,) = answer["causes"][0]["changes"]
    assert (change["last_broken"], change["untested"]) == ("1", ["2", "3", "4"])
    twins = [trial for trial in answer["trials"] if trial["script"] == "twin"]
    assert len({trial["environment"] for trial in twins if trial["status"] == "fail"}) == 1


def test_what_a_framework_pins_exactly_moves_only_with_it(lastgood, index):
    """Any other kernels would bring frame 1, which is beyond both ends."""
    index.add("kernels", "1", "2", "3", "4")
    index.add("frame", "1")
    index.add("frame", "2", requires=["kernels==1"])
    index.add("frame", "3", requires=["kernels==4"])
    index.add("addon", "1", requires=["frame<3"], imports=["frame"])
    index.add("addon", "2", requires=["frame>=3"], imports=["frame"], body=RAISES)
    write_ends(lastgood, "addon==1 frame==2 kernels==1", "addon==2 frame==3 kernels==4")
    lastgood.write("case.py", script("addon"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer)[0][0] == ("addon", "1", "2", "culprit")
    assert {trial["environment"] for trial in answer["trials"]} == {1, 2}
