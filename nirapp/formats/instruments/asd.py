"""ASD FieldSpec and LabSpec files: a fixed header, the spectrum, then its white reference."""

import re
import struct

import numpy as np

from nirapp.formats.spectra import parsing, spectra_dataset
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity

_SIGNATURE = re.compile(rb"ASD|as[d2-9]")
_FIRST_VERSION = b"ASD"  # it stores the result itself, and no reference
_KIND, _AXIS, _CHANNELS, _SERIAL, _SPECTRUM = 186, 191, 204, 400, 484  # offsets
_REFLECTANCE, _RADIOMETRIC = 1, (2, 4)
_NUMBER_TYPES = ("<f4", "<i4", "<f8")
_REFERENCE_HEADER = struct.Struct("<h16xH")  # whether one was taken, two times, a text's length


def is_asd(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data)) and b"\0\0\0" in data[:_SPECTRUM]


def read_asd(data: bytes, source: str) -> Dataset:
    with parsing(source, "an ASD file"):
        first, step, number_type = struct.unpack_from("<ffB", data, _AXIS)
        (channels,) = struct.unpack_from("<H", data, _CHANNELS)
        (serial,) = struct.unpack_from("<H", data, _SERIAL)
        values = np.frombuffer(data, _NUMBER_TYPES[number_type], channels, _SPECTRUM)
        quantity = Quantity.UNSTATED if data[_KIND] in _RADIOMETRIC else Quantity.COUNTS
        if data.startswith(_FIRST_VERSION):
            quantity = Quantity.REFLECTANCE if data[_KIND] == _REFLECTANCE else Quantity.UNSTATED
        else:
            start = _SPECTRUM + values.nbytes
            has_reference, text_length = _REFERENCE_HEADER.unpack_from(data, start)
            start += _REFERENCE_HEADER.size + text_length
            white = np.frombuffer(data, values.dtype, channels, start)
            if has_reference and white.any():
                with np.errstate(all="ignore"):
                    values, quantity = values / white, Quantity.REFLECTANCE
        axis = first + step * np.arange(channels)
        facts = [{"instrument": str(serial or "")}]
        return spectra_dataset(source, axis, values, "nm", quantity=quantity, facts=facts)
