import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def environments(lastgood, index):
    """alpha works in old.txt, and raises in new.txt."""
    index.add("leaf", "1.0")
    index.add("extra", "1.0", requires=["leaf"])
    index.add("alpha", "1.0", "1.1")
    index.add("alpha", "2.0", "2.1", body="raise KeyError('layout')")
    lastgood.write("old.txt", "alpha==1.0\n")
    lastgood.write("new.txt", "alpha==2.1\n")


def code(source, **fields):
    """A cell as Colab saves it."""
    cell = {"cell_type": "code", "metadata": {"id": "x"}, "execution_count": None, "outputs": []}
    return cell | {"source": source.splitlines(keepends=True)} | fields


def notebook(*cells, **fields):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    metadata = {"colab": {}, "kernelspec": {"name": "python3"}, "accelerator": "TPU"}
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells} | fields


def run(lastgood, *cells, status=0):
    lastgood.write("nb.ipynb", notebook(*cells))
    [result] = lastgood.json("run", "--env", sys.executable, "nb.ipynb", status=status)["results"]
    return result


def log(lastgood, case="nb.ipynb"):
    return lastgood("logs", case).stdout


def test_a_notebook_is_bisected_with_what_it_installs(lastgood):
    heading = {"cell_type": "markdown", "metadata": {}, "source": "# !pip install prose"}
    install = "%%capture\n!pip install -q alpha extra\n!apt-get install -y ffmpeg\nexit()"
    kaggle = code("") | {"source": "import alpha, extra, leaf\r\n%time alpha.work(1)"}
    lastgood.write("nb.ipynb", notebook(heading, install, kaggle))

    done = lastgood("bisect", "--format=json", "--good=old.txt", "--bad=new.txt", "nb.ipynb")

    [change] = json.loads(done.stdout)["causes"][0]["changes"]
    assert (change["name"], change["last_good"], change["first_bad"]) == ("alpha", "1.1", "2.0")
    assert "nb.ipynb: cell 2: left out 'apt-get install -y ffmpeg'" in done.stderr
    assert "added extra 1.0, which the notebook installs" in done.stdout + done.stderr


def test_a_date_resolves_what_it_installs(lastgood):
    lastgood.write("nb.ipynb", notebook("%pip install alpha", "import alpha\nalpha.work(1)"))

    answer = lastgood.json("run", "--env=2021-01-07", "--env=2021-01-08", "nb.ipynb", status=1)

    assert [result["judgement"] for result in answer["results"]] == ["pass", "new_failure"]


def test_a_traceback_names_the_cell_and_its_line(lastgood):
    define = "%%time\n!echo a \\\n  b\ndef f():\n    assert 1 == 2"

    result = run(lastgood, "", define, "x = 1\nf()", "never reached (", status=1)

    assert "AssertionError: at `assert 1 == 2`" in json.dumps(result)
    frames = [line for line in log(lastgood).splitlines() if 'File "' in line]
    assert [frame.rpartition("/")[2] for frame in frames] == [
        'nb.ipynb, cell 3", line 2, in <module>',
        'nb.ipynb, cell 2", line 5, in f',
    ]


def test_magics_do_what_they_do_in_a_kernel(lastgood):
    run(
        lastgood,
        "%matplotlib inline\n%env A=b c\nimport os\nassert os.environ['A'] == 'b c'\nos.path?",
        "name = 'sub'\nif name:\n    !mkdir {name} && pip freeze && touch $name/made\n%cd $name",
        "found = !ls\nassert found == ['made']\n!no-such-program\n!echo $NOT_PYTHON {",
        '#@title A form\n%%writefile m.py\n"""\\n"""\nimport sys\nvalue = sys.argv[1:]',
        "%run m.py 'a b'\nassert value == ['a b']",
        "%%bash\nset -e\nif true; then pip install; fi\necho \"it's\" > said # don't",
        'text = """\n!not code\n"""\nrest = (7\n% 4\n!= 3)\nassert "!not" in text and not rest',
        "%%timeit -n 1 -r1 y = 2\nassert y == 2",
        "%%script false --no-raise-error\nraise OSError",
        "%%html\n<b>",
        code("raise OSError", metadata={"tags": ["raises-exception"]}),
        code("raise OSError", metadata={"tags": ["skip-execution"]}),
        "  import asyncio, inspect\n  await asyncio.sleep(0)\n  display(get_ipython())",
        "def f(): return 1\nassert 'return 1' in inspect.getsource(f)",
        "z = %time 3\nassert z == 3\nopen('finished', 'w').close()",
    )

    assert (lastgood.folder / "sub/said").read_text() == "it's\n"
    assert (lastgood.folder / "sub/finished").exists()


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("class Lazy:\n    def __repr__(self): raise OSError('late')\nLazy()", 1),
        ("class Lazy:\n    def __repr__(self): raise OSError('late')\nLazy();", 0),
        ("!python -c \"raise OSError('late')\"", 1),
        ("%%sh\necho late; false", 1),
        ("!false", 0),
    ],
)
def test_what_counts_as_a_failure(lastgood, source, status):
    assert ("late" in json.dumps(run(lastgood, source, status=status))) == bool(status)


def test_a_pip_that_cannot_be_seen_installs_nothing(lastgood, index):
    pip = ["-m", "pip", "install", "--target", "into", "--index-url", index.url, "leaf"]

    run(lastgood, f"import subprocess, sys\nsubprocess.check_call([sys.executable, *{pip}])")

    assert "Would install leaf" in log(lastgood)
    assert not list(lastgood.folder.glob("into/*"))


def test_a_case_is_made_from_a_notebook(lastgood):
    cells = "!pip install 'alpha>=1'", "import alpha, pytest\n!true", "\nalpha.work(1)"
    lastgood.write("My_bug.ipynb", notebook(*cells))

    made = json.loads(lastgood("case", "new", "--format=json", "My_bug.ipynb").stdout)

    assert (made["case"], made["requirements"]) == ("My-bug", ["alpha>=1", "pytest"])
    lastgood.write("My_bug.ipynb", notebook(cells[0], "import alpha\n!true", cells[2]))
    lastgood("case", "new", "bug", "My_bug.ipynb")
    lastgood("run", "--env", "old.txt", "bug")
    lastgood("run", "--env", "new.txt", "bug", status=1)
    lines = (lastgood.folder / "cases/bug/failing.py").read_text().splitlines()
    assert f'failing.py", line {lines.index("alpha.work(1)") + 1}, in <module>' in log(
        lastgood, "bug"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>", "nb.ipynb:1:1: not valid JSON"),
        ({"worksheets": []}, "old format"),
        ({"a": 1}, "not a notebook"),
        (notebook(" \n"), "no code to run"),
        (notebook("1", metadata={"kernelspec": {"language": "R"}}), "not Python"),
        (notebook("1", "%%cython\ncdef int a"), "cell 2: %%cython needs IPython"),
    ],
)
def test_what_cannot_run_is_refused(lastgood, content, message):
    lastgood.write("nb.ipynb", content)

    assert message in lastgood("run", "nb.ipynb", status=2).stderr


def test_the_cell_records_what_snapshot_does(lastgood, index):
    def tool(*command, **options):
        environ = lastgood.environ | variables
        return subprocess.check_output(command, cwd=lastgood.folder, env=environ, **options)

    variables = {"XLA_FLAGS": "--a", "JAX_DEFAULT_PRNG_KEY": "b", "TPU_NAME": "here"}
    variables |= {"TPU_TOKEN": "hunter2", "TF_A": "token=hunter2", "TF_B": "x://u:hunter2@h/"}
    index.add("Big_Tree", "1.0", entry_points="[console_scripts]\ntree = big_tree:work\n")
    tool("uv", "venv", "--quiet", "--python", sys.executable, "env")
    tool("uv", "pip", "install", "--quiet", "--python", "env", "extra", "big-tree")
    [site] = lastgood.folder.glob("env/lib/*/site-packages")
    vcs = {"vcs": "git", "commit_id": "abc"}
    for name, direct in {
        "mine": {"url": "file:///src", "dir_info": {"editable": True}},
        "fork": {"url": "https://u:hunter2@example.org/r", "vcs_info": vcs, "subdirectory": "s"},
    }.items():
        lastgood.write(site / f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        lastgood.write(site / f"{name}-1.dist-info/direct_url.json", direct)
    lastgood.write(site / "old-2.egg-info", "Name: Old\r\nVersion: 2\r\n\r\nName: prose\r\n")

    printed = tool("env/bin/python", "-", input=lastgood("snapshot", "--cell").stdout, text=True)

    assert "hunter2" not in printed
    assert (lastgood.folder / "lastgood-snapshot.json").read_text() == printed
    expected = lastgood.json("snapshot", "env", env=variables)
    assert len(expected["packages"]) == 6
    assert lastgood.json("snapshot", "lastgood-snapshot.json") == expected


def chip(address, device):
    folder = f"sys/bus/pci/devices/{address}"
    return {f"{folder}/vendor": "0x1ae0\n", f"{folder}/device": f"{device}\n"}


NVIDIA = {
    "proc/driver/nvidia/version": "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15\n",
    "proc/driver/nvidia/gpus/0/information": "Model: \t\t Tesla T4\nIRQ: 33\n",
}
SLICE = {"TPU_ACCELERATOR_TYPE": "v5litepod-1"}
MOUNT_DEVICES = """for folder in sys proc/driver dev; do
    mkdir -p root/$folder && mount -n --bind root/$folder /$folder || exit
done; exec "$@"
"""


@pytest.mark.parametrize(
    ("files", "variables", "expected"),
    [
        (
            chip(1, "0x006f") | chip(2, "0x006f") | chip(3, "0x0042"),
            {},
            {"tpu": "v6e", "tpu-chips": "2"},
        ),
        ({"dev/accel0": ""}, {}, {"tpu": "unknown", "tpu-chips": "1"}),
        (
            {"dev/vfio/0": "", "dev/vfio/vfio": ""},
            SLICE,
            {"tpu": "v5litepod-1", "tpu-chips": "1", "tpu-slice": "v5litepod-1"},
        ),
        ({"dev/vfio/0": ""}, {"TPU_NAME": "mine"}, {}),
        ({}, {"TPU_NAME": "grpc://tpu.test:8470"}, {"tpu": "node"}),
        (NVIDIA, {}, {"nvidia-driver": "550.54.15"}),
        (
            NVIDIA | {"dev/nvidia0": "", "dev/nvidiactl": ""},
            {},
            {"nvidia-driver": "550.54.15", "gpu": "Tesla T4", "gpu-count": "1"},
        ),
    ],
)
def test_the_cell_and_snapshot_see_the_same_made_up_devices(lastgood, files, variables, expected):
    for path, text in (files | {"dev/null": ""}).items():
        lastgood.write(f"root/{path}", text)
    lastgood.write("cell.py", lastgood("snapshot", "--cell").stdout)
    among_devices = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT_DEVICES, "sh"]

    for command in ([sys.executable, "cell.py"], [lastgood.binary, "snapshot"]):
        printed = subprocess.check_output(
            among_devices + command, cwd=lastgood.folder, env=lastgood.environ | variables
        )

        assert json.loads(printed)["accelerator"] == expected, command


@pytest.mark.parametrize("name", ["NB.IPYNB", "nb.ipynb.txt"])
def test_a_notebook_under_another_suffix(lastgood, name):
    lastgood.write(name, notebook("open('ran', 'w').close()"))

    lastgood("run", "--env", sys.executable, name)

    assert (lastgood.folder / "ran").exists()
