"""The built-in targets' checks catch work that fell back to the CPU.

The frameworks weigh gigabytes, so modules of a few lines stand in for what the checks ask them.
`make corpus` asks the real torch_xla, in the case torch-xla-nms-fallback.
"""

import shutil
from pathlib import Path

import pytest

TARGETS = Path(__file__).resolve().parents[2] / "harness" / "run" / "targets"
PREAMBLE = """\
import sys
from types import SimpleNamespace as Fake


def torch_xla(counters=("xla::add",), metrics=("CompileTime",), hardware="CPU"):
    sys.modules["torch_xla"] = Fake()
    sys.modules["torch_xla.debug.metrics"] = Fake(
        counter_names=lambda: counters, metric_names=lambda: metrics
    )
    sys.modules["torch_xla.core.xla_model"] = Fake(
        xla_device=lambda: None, xla_device_hw=lambda device: hardware
    )


def jax(jit=True, **programs_by_backend):
    def local_devices(backend):
        if backend not in programs_by_backend:
            raise RuntimeError(backend)
        return [Fake(client=Fake(live_executables=lambda: programs_by_backend[backend]))]

    sys.modules["jax"] = Fake(local_devices=local_devices, config=Fake(jax_disable_jit=not jit))


def tensorflow(*peaks):
    sys.modules["tensorflow"] = Fake(config=Fake(
        list_logical_devices=lambda kind: [Fake(name=number) for number in range(len(peaks))],
        experimental=Fake(get_memory_info=lambda name: {"peak": peaks[name]}),
    ))


"""
COMPLAINTS = {
    "xla-cpu": {
        "torch_xla()": None,
        "torch_xla(['xla::add', 'aten::_local_scalar_dense', 'CreateXlaTensor'])": None,
        "torch_xla(['xla::add', 'torchvision::nms'])": "fell back to the CPU for torchvision::nms",
        "torch_xla(metrics=[])": "ran nothing through XLA",
        "jax()": None,
        "jax(jit=False)": "jit is disabled",
    },
    "tpu": {
        "pass": "loaded none of JAX, TensorFlow and torch_xla",
        "torch_xla(hardware='TPU')": None,
        "torch_xla(hardware='CPU')": "torch_xla ran on the CPU",
        "torch_xla(['aten::nonzero'], hardware='TPU')": "fell back to the CPU for aten::nonzero",
        "jax(tpu=['program'], cpu=[])": None,
        "jax(tpu=[], cpu=['program'])": "JAX ran on the CPU",
        "jax(cpu=['program'])": "JAX found no TPU",
        "tensorflow(0, 1024)": None,
        "tensorflow(0, 0)": "TensorFlow put nothing on the TPU",
        "tensorflow()": "TensorFlow found no TPU",
        "tensorflow(); jax(tpu=['program'])": None,
    },
}


@pytest.mark.parametrize("target", COMPLAINTS)
def test_a_fall_back_to_the_cpu_fails_a_script_that_passed(lastgood, target):
    # A copy of the check alone needs neither a device nor a network namespace.
    definition = lastgood.write("copy/target.json", {"schema": 1, "title": target})
    shutil.copy(TARGETS / target / "check.py", definition.parent)
    expected = {}
    for number, (script, complaint) in enumerate(COMPLAINTS[target].items()):
        lastgood.write_case(f"c{number}", PREAMBLE + script, target="../../copy")
        expected[f"c{number}"] = complaint

    cells = {cell["case"]: cell for cell in lastgood.json("run", status=1)["results"]}

    for name, complaint in expected.items():
        assert cells[name]["judgement"] == ("new_failure" if complaint else "pass"), cells[name]
        assert not complaint or complaint in cells[name]["failing"]["signature"]
