"""SpectraSuite's ProcSpec: a zip that holds a Java object as XML."""

import re
import zipfile
from xml.etree import ElementTree

from nirapp.formats.spectra import spectra_dataset
from nirapp.records.cells import number_text
from nirapp.records.dataset import Dataset


def spectrum_member(archive: zipfile.ZipFile) -> str | None:
    return next((name for name in archive.namelist() if re.fullmatch(r"ps_\d+\.xml", name)), None)


def read_procspec(xml: bytes, source: str) -> Dataset:
    # These files declare no encoding, and hold Latin-1 and control characters.
    root = ElementTree.fromstring(
        re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", xml.decode("latin-1"))
    )

    def numbers(*tags: str) -> list[float]:
        """Elements of the same tag without children only refer to the one that has them."""
        holder = next(element for tag in tags for element in root.iter(tag) if len(element))
        return [float(child.text or "") for child in holder]

    microseconds = float(root.findtext(".//integrationTime") or "nan")
    facts = {
        "instrument": root.findtext(".//spectrometerSerialNumber", ""),
        "integration_ms": number_text(microseconds / 1000),
        "scans": root.findtext(".//scansToAverage", ""),
        "boxcar": root.findtext(".//boxcarWidth", ""),
    }
    spectrum = numbers("processedPixels", "pixelValues")
    return spectra_dataset(source, numbers("channelWavelengths"), spectrum, "nm", facts=[facts])
