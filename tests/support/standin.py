"""Working the pretend USB device of `usb_standin.c`."""

import os
import subprocess
from pathlib import Path

import numpy as np

from instrument.mock import MockSpectrometer, Orchard

NM = MockSpectrometer().info.wavelengths
WHITE = 2400 * np.exp(-0.5 * ((NM - 1500) / 600) ** 2)  # counts per ms
JUJUBE = Orchard(5).pick().reflectance(NM, np.random.default_rng(5))


class StandIn:
    @staticmethod
    def build(folder: Path) -> Path:
        library, source = folder / "usb_standin.so", Path(__file__).with_name("usb_standin.c")
        subprocess.run(["gcc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
        return library

    def __init__(self, library: Path, folder: Path) -> None:
        self._scene, self._log = folder / "scene.txt", folder / "usb.log"
        self.environment = {
            "LD_PRELOAD": str(library),
            "NIRQ_SCENE": str(self._scene),
            "NIRQ_LOG": str(self._log),
        }
        self.show(0.0)

    def show(self, reflectance: object, mode: str = "ok") -> None:
        draft = self._scene.with_suffix(".new")
        draft.write_text(f"{mode}\n{' '.join(map(str, WHITE * reflectance))}\n")
        draft.replace(self._scene)

    def show_for(self, step: str) -> None:
        self.show({"dark": 0.0, "reference": 1.0, "exposure": 1.0}.get(step, JUJUBE))

    def commands(self) -> list[str]:
        return self._log.read_text().splitlines()


def driver_processes(parent: int | None = None) -> list[int]:
    """Return the live driver processes of this process, or of another."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            parent_id = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
            if b"driver_process" in (folder / "cmdline").read_bytes():
                found += [int(folder.name)] * (parent_id == (parent or os.getpid()))
        except OSError:
            continue
    return found
