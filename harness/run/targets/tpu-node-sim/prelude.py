"""Connect TensorFlow to a remote worker, the way a notebook connects to a TPU Node.

A TPU Node is a TensorFlow server on another host that cannot call the notebook back.
Here it is a second process on the CPU, and the client advertises port 0, where nothing
can listen. The server and the protocol are TensorFlow's own; there is no TPU.
"""

import os
import socket
import subprocess
import sys

# The worker serves until its stdin closes, so it ends with the client, even in a crash.
WORKER_PROGRAM = """
import os, sys
import tensorflow as tf
server = tf.distribute.Server({"worker": [sys.argv[1]]}, protocol="grpc")
print("serving", flush=True)
sys.stdin.read()
os._exit(0)
"""


def free_address() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def start_worker(address: str) -> "subprocess.Popen[bytes]":
    # Google's builds report a peer that cannot be reached. By default, the open-source
    # builds wait for it for ever. Google's value, use_caller, aborts TensorFlow before 2.4.
    variables = dict(os.environ, GRPC_FAIL_FAST="true")
    return subprocess.Popen(
        [sys.executable, "-c", WORKER_PROGRAM, address],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=variables,
    )


def wait_until_serving(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdout is not None
    if not any(line.endswith(b"serving\n") for line in process.stdout):
        raise RuntimeError(f"the TensorFlow worker ended with status {process.wait()}")


def connect(process: "subprocess.Popen[bytes]", address: str) -> None:
    # Imported only now, so that it overlaps with the same slow import in the worker.
    import tensorflow as tf

    wait_until_serving(process)
    cluster = tf.train.ClusterSpec({"worker": [address], "localhost": ["localhost:0"]})
    # Naming a master makes its job the default device, as TPUClusterResolver does.
    resolver = tf.distribute.cluster_resolver.SimpleClusterResolver(
        cluster, master=address, rpc_layer="grpc"
    )
    tf.config.experimental_connect_to_cluster(resolver)


worker_address = free_address()
worker = start_worker(worker_address)
connect(worker, worker_address)
