"""Writing JCAMP-DX."""

from collections.abc import Iterator
from urllib.parse import urlencode

from nirapp.records.cells import number_text
from nirapp.records.columns import text_columns
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity

_LINE_WIDTH = 78


def jcamp_chunks(dataset: Dataset) -> Iterator[str]:
    """One block a sample. Its other columns travel under a private label."""
    kinds = {Quantity.ABSORBANCE: "ABSORBANCE", Quantity.REFLECTANCE: "REFLECTANCE"}
    origin = "nirapp (simulated)" if dataset.simulated else "nirapp"
    common = f"##JCAMP-DX= 5.01\n##ORIGIN= {origin}\n##OWNER=\n"
    columns = text_columns(dataset)
    axis = list(map(number_text, dataset.axis))
    is_linked = len(dataset) > 1
    if is_linked:
        yield f"##TITLE= Spectra\n{common}##DATA TYPE= LINK\n##BLOCKS= {len(dataset)}\n"
    for row, sample in enumerate(dataset.samples):
        cells = {"sample": sample, "quantity": dataset.quantity}
        packed = urlencode(cells | {name: column[row] for name, column in columns.items()})
        values = [number_text(value) or "?" for value in dataset.values[row].tolist()]
        yield (
            f"##TITLE= {' '.join(sample.replace('$', ' ').split())[:60]}\n{common}"
            f"##DATA TYPE= INFRARED SPECTRUM\n##BLOCK_ID= {row + 1}\n##$NIRAPP COLUMNS=\n"
            + "".join(
                f"{packed[at : at + _LINE_WIDTH]}\n" for at in range(0, len(packed), _LINE_WIDTH)
            )
            + f"##XUNITS= NANOMETERS\n##YUNITS= {kinds.get(dataset.quantity, 'ARBITRARY UNITS')}\n"
            f"##XFACTOR= 1\n##YFACTOR= 1\n##FIRSTX= {axis[0]}\n##LASTX= {axis[-1]}\n"
            f"##FIRSTY= {values[0]}\n##NPOINTS= {len(axis)}\n##XYPOINTS= (XY..XY)\n"
            + "".join(f"{x}, {y}\n" for x, y in zip(axis, values, strict=True))
            + "##END=\n"
        )
    if is_linked:
        yield "##END=\n"
