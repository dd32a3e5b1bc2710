"""Batched Cholesky solves that let other threads run.

numpy has no batched triangular solve, and scipy.linalg's wrappers hold the GIL. So this calls
the same LAPACK and BLAS routines through the pointers that scipy exports for compiled code.
"""

import ctypes
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import LowLevelCallable
from scipy.linalg import cython_blas, cython_lapack

from chemometrics.arrays import Mask

_PRECISIONS: dict[str, tuple[str, Any]] = {
    "float32": ("s", ctypes.c_float),
    "float64": ("d", ctypes.c_double),
}
_PARAMETER = re.compile(r"(char|int|float|double|\w+_[sd]) \*")
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def require_c_ints(name: str, signature: str) -> None:
    """Raise ImportError unless the routine takes pointers alone, with its sizes as C ints.

    A LAPACK built with 64-bit integers would read past the sizes that are passed here.
    """
    parameters = signature.removeprefix("void (").removesuffix(")").split(", ")
    if "int *" not in parameters or not all(map(_PARAMETER.fullmatch, parameters)):
        raise ImportError(f"This build of scipy declares {name} as '{signature}'; use PyPI's.")


@cache
def _routine(module: Any, name: str) -> Callable[..., None]:
    exported = LowLevelCallable.from_cython(module, name)
    require_c_ints(name, exported.signature)
    arguments = [ctypes.c_void_p] * exported.signature.count("*")
    address = _capsule_pointer(exported.function, exported.signature.encode())
    return ctypes.CFUNCTYPE(None, *arguments)(address)


def whiten_in_place(rows: NDArray[Any], penalty: float) -> Mask:
    """Replace each matrix H of a stack by L⁻¹H, where L Lᵀ = H Hᵀ + penalty · I.

    Returns which of them could be factored; the others are left as they were.
    """
    if not (rows.flags.c_contiguous and rows.flags.writeable):
        raise ValueError("The stack must be writable and in C order.")
    prefix, real = _PRECISIONS[rows.dtype.name]
    potrf = _routine(cython_lapack, f"{prefix}potrf")
    trsm = _routine(cython_blas, f"{prefix}trsm")
    count, height, width = rows.shape
    grams = np.ascontiguousarray(rows @ rows.mT)
    grams.reshape(count, -1)[:, :: height + 1] += penalty
    failure = ctypes.c_int()
    h = ctypes.byref(ctypes.c_int(height))
    w = ctypes.byref(ctypes.c_int(width))
    one, info = ctypes.byref(real(1)), ctypes.byref(failure)
    gram, matrix = grams.ctypes.data, rows.ctypes.data
    factored = np.zeros(count, dtype=bool)
    for member in range(count):
        # Fortran sees each matrix transposed, so it solves from the right.
        potrf(b"L", h, gram, h, info)
        if not failure.value:
            trsm(b"R", b"L", b"T", b"N", w, h, one, gram, h, matrix, w)
            factored[member] = True
        gram += height * height * rows.itemsize
        matrix += height * width * rows.itemsize
    return factored
