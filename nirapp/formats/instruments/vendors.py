"""Bruker OPUS and Thermo SPC files, through their libraries."""

import io
import logging
import struct
from pathlib import Path

import numpy as np

from nirapp.formats.axis import foreign_axis
from nirapp.formats.limits import require_size
from nirapp.formats.spectra import parsing, spectra_dataset
from nirapp.messages import InputError
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity

OPUS_SIGNATURE = b"\n\n\xfe\xfe"
_OPUS_BLOCKS = {
    "a": Quantity.ABSORBANCE,
    "logr": Quantity.ABSORBANCE,
    "r": Quantity.REFLECTANCE,
    "t": Quantity.UNSTATED,
    "km": Quantity.UNSTATED,
    "sm": Quantity.UNSTATED,
}
_OPUS_UNITS = {"WN": "cm-1", "MI": "um", "NM": "nm"}
_SPC_UNITS = {"XNMETR": "nm", "XWAVEN": "cm-1", "XUMETR": "um", "XARB": ""}
_SPC_QUANTITIES = {
    "YABSRB": Quantity.ABSORBANCE,
    "YLOGDR": Quantity.ABSORBANCE,
    "YREFLEC": Quantity.REFLECTANCE,
}
_SPC_OLD, _SPC_VERSIONS = 0x4D, (0x4B, 0x4C, 0x4D)


def refuse_by_name(data: bytes, path: Path) -> None:
    """No well-kept library reads these."""
    if data.startswith(b"Spectral Data File") or path.suffix.lower() in (".spa", ".spg"):
        raise InputError(
            "thermo_spa",
            "{source} is a Thermo OMNIC .spa file, which cannot be read. In OMNIC, save it as "
            "CSV, JCAMP-DX or SPC.",
            source=path.name,
        )
    if path.suffix.lower() in (".nir", ".cal"):
        raise InputError(
            "foss_nir",
            "{source} is a FOSS .nir or .cal file, which cannot be read. In WinISI or ISIscan, "
            "export it as JCAMP-DX or as text.",
            source=path.name,
        )


def _require_whole_opus(data: bytes) -> None:
    """The library passes over a block that is cut short, and another would be taken for it."""
    directory, _, count = struct.unpack_from("<III", data, 12)
    for _, words, start in struct.iter_unpack("<III", data[directory : directory + 12 * count]):
        if start + 4 * words > len(data):
            raise ValueError("it is cut short")


def read_opus(path: Path, data: bytes) -> Dataset:
    import brukeropus

    with parsing(path.name, "an OPUS file"):
        _require_whole_opus(data)
        file = brukeropus.read_opus(path)
        if "ra" in file.all_data_keys:
            raise foreign_axis(path.name, "Raman shift")
        if not (key := next((key for key in _OPUS_BLOCKS if key in file.all_data_keys), None)):
            raise ValueError("it holds no spectrum")
        block = getattr(file, key)
        if block.dxu not in _OPUS_UNITS:
            raise foreign_axis(path.name, block.dxu)
        facts = [{"scans": str(file.params.nss)}] if "nss" in file.params.keys() else []  # noqa: SIM118
        unit, quantity = _OPUS_UNITS[block.dxu], _OPUS_BLOCKS[key]
        return spectra_dataset(path.name, block.x, block.y, unit, quantity=quantity, facts=facts)


def is_spc(data: bytes) -> bool:
    """The second byte is a version, which is also a letter; but text has no runs of zeros."""
    return len(data) > 32 and data[1] in _SPC_VERSIONS and b"\0\0\0" in data[:256]


def read_spc(data: bytes, source: str) -> Dataset:
    if data[1] == _SPC_OLD:
        raise InputError(
            "old_spc",
            "{source} has the old SPC header, which cannot be read. Save it again as a new SPC "
            "file.",
            source=source,
        )
    import spc_io

    logging.getLogger("spc_io").setLevel(logging.ERROR)  # it warns of every blank date
    with parsing(source, "an SPC file"):
        (points,) = struct.unpack_from("<I", data, 4)
        (count,) = struct.unpack_from("<I", data, 24)
        if not data[0] & 0x40:  # or each spectrum has an axis of its own, and `points` is no count
            require_size(source, max(count, 1), points)
        file = spc_io.SPC.from_bytes_io(io.BytesIO(data))
        if file.xtype not in _SPC_UNITS:
            raise foreign_axis(source, "Raman shift" if file.xtype == "XRAMANS" else file.xtype)
        parts = [file[number] for number in range(len(file))]
        if not all(np.array_equal(part.xarray, parts[0].xarray) for part in parts):
            raise ValueError("its spectra are on different axes")
        spectra = [part.yarray for part in parts]
        quantity = _SPC_QUANTITIES.get(file.ytype, Quantity.UNSTATED)
        return spectra_dataset(
            source, parts[0].xarray, spectra, _SPC_UNITS[file.xtype], quantity=quantity
        )
