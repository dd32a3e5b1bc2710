"""Timing, simulated inputs, and peers that run in environments of their own."""

import compileall
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.bench.simulate import simulated_session

HERE = Path(__file__).parent


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the median time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command(*arguments: object, folder: Path | None = None) -> Callable[[], str]:
    """Return a call that runs Python in a fresh process, and gives its output."""
    words = [sys.executable, *map(str, arguments)]
    return lambda: (
        subprocess.run(words, check=True, capture_output=True, text=True, cwd=folder).stdout
    )


def compile_sources() -> None:
    """pip does this on installing, and has done it for the peers."""
    for package in ("nirapp", "instrument", "chemometrics"):
        compileall.compile_dir(HERE.parent / package, quiet=1)


def run_nirapp(*arguments: object, may_fail: bool = False) -> tuple[float, float]:
    """Return the command's seconds and its peak memory in GB."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, "-m", "nirapp", *map(str, arguments)], stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in ((0, 1) if may_fail else (0,)), arguments
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def compare(title: str, ours: float, peer: str, theirs: float) -> None:
    ratio = (
        f"{theirs / ours:.1f}× faster" if ours * 1.2 < theirs else f"{ours / theirs:.3f}× its time"
    )
    print(f"{title}: {ours:.4g} s; {peer}: {theirs:.4g} s; {ratio}", flush=True)


def fruit(count: int = 170, seed: int = 7) -> tuple[Floats, Floats]:
    """Return the absorbance of simulated fruit at the study's 247 bands, and their moisture."""
    samples = session_dataset(simulated_session(count, seed)).averaged()
    return -np.log10(np.maximum(samples.values[:, 9:], 1e-3)), samples.numbers("moisture")


def run_peer(requirement: str, script: str, **arrays: Any) -> list[float]:
    """Run a script of `peers/`, with BLAS on one thread and on all. Return what the quicker run
    printed last: its seconds, and any other figures.

    The peers are under copyleft licences, so each is installed apart from nirapp.
    """
    environment = HERE.parent / f".venv-{script}"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(data := Path(folder) / "data.npz", **arrays)
        run = [python, HERE / "peers" / f"{script}.py", data]
        outputs = [
            subprocess.check_output(run, env=os.environ | threads)
            for threads in ({}, {"OPENBLAS_NUM_THREADS": "1"})
        ]
    return min([float(word) for word in output.splitlines()[-1].split()] for output in outputs)


def first_release(folder: Path) -> Path:
    """Unpack release 0.1.0 from the repository into `folder`. Python run from there imports it."""
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", "69ece63"], cwd=HERE.parent
    )
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    compileall.compile_dir(folder, quiet=1)
    return folder
