"""Real models for tests: the smallest SmolLM2, and llama.cpp's own server running it."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

from weighin.core import CallError
from weighin.providers.weights import gguf_file

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def small_model_file():
    """Its GGUF file, downloaded and converted if need be. Skips when the hub cannot be reached."""
    try:
        return gguf_file(SMALL_MODEL)
    except CallError as error:
        if "cannot download" not in str(error):
            raise
        pytest.skip(f"needs a real model: {error}")


@contextmanager
def llama_server(*options, model=None):
    """Runs llama-server on loopback and yields its base URL. Skips when it is not installed."""
    program = os.environ.get("WEIGHIN_LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("needs llama-server: put it on PATH or set WEIGHIN_LLAMA_SERVER")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        program,
        "--model",
        str(model or small_model_file()),
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    command += ["--ctx-size", "2048", "--parallel", "1", "--threads", "1", "--offline", *options]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    try:
        while not _healthy(port):
            assert process.poll() is None, f"llama-server ended with {process.returncode}: {command}"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def _healthy(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
