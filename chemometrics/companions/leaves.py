"""Ten colour and ten texture features of the leaves in a photograph. Needs scikit-image."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.color import rgb2lab
from skimage.filters import threshold_otsu

from chemometrics.arrays import Floats, Mask
from chemometrics.errors import DataError

Image = NDArray[np.uint8]  # (rows, columns, 3)

LEVELS = 16  # of grey, and of gradient
MASK_SIDE = 900  # the mask is found on at most this many pixels a side
LIGHTNESS_WEIGHT = 0.25  # a shadow differs from the background in lightness alone
MIN_CONTRAST = 8.0  # in L*a*b*
MIN_LEAF_SHARE = 0.0005


def _no_leaf() -> DataError:
    return DataError("no_leaf", "No leaf stands out from the background.")


def median_filter(image: Image) -> Image:
    """Return the 3 × 3 median by comparing whole planes, which beats sorting each window."""

    def ordered(a: Image, b: Image, c: Image) -> tuple[Image, Image, Image]:
        low, high = np.minimum(a, b), np.maximum(a, b)
        return np.minimum(low, c), np.maximum(low, np.minimum(high, c)), np.maximum(high, c)

    padded = np.pad(image, ((1, 1), (1, 1), (0, 0)), "edge")
    by_rank = ordered(padded[:-2], padded[1:-1], padded[2:])
    lows, middles, highs = (ordered(p[:, :-2], p[:, 1:-1], p[:, 2:]) for p in by_rank)
    return ordered(lows[2], middles[1], highs[0])[1]


def segment(image: Image) -> Mask:
    """Threshold each pixel's distance in colour from the background, which the border shows."""
    stride = -(-max(image.shape[:2]) // MASK_SIDE)
    lab = rgb2lab(image[::stride, ::stride].astype(np.float32) / 255) * np.array(
        [LIGHTNESS_WEIGHT, 1, 1], np.float32
    )
    border = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])
    distance = np.linalg.norm(lab - np.median(border, axis=0), axis=2)
    labels, _ = ndimage.label(distance > max(threshold_otsu(distance), MIN_CONTRAST))
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    mask = ndimage.binary_fill_holes((sizes > max(MIN_LEAF_SHARE * labels.size, 8))[labels])
    if not mask.any():
        raise _no_leaf()
    return np.asarray(mask.repeat(stride, 0).repeat(stride, 1)[: image.shape[0], : image.shape[1]])


def colour_features(image: Image, mask: Mask) -> Floats:
    """Return R, G, B, 2G−R−B, R/G, G−R, L*, a*, b* and a*/b*, from the leaf's mean colours."""
    packed = (
        image[..., 0].astype(np.uint32) << 16 | image[..., 1].astype(np.uint32) << 8 | image[..., 2]
    )[mask]
    codes, counts = np.unique(packed, return_counts=True)  # far fewer colours than pixels
    colours = np.c_[codes >> 16, codes >> 8 & 255, codes & 255]
    shares = counts / counts.sum()
    r, g, b = shares @ colours
    lightness, green_red, blue_yellow = shares @ rgb2lab(colours / 255)
    with np.errstate(all="ignore"):
        ratios = r / g, green_red / blue_yellow
    in_rgb = [r, g, b, 2 * g - r - b, ratios[0], g - r]
    return np.array([*in_rgb, lightness, green_red, blue_yellow, ratios[1]])


def co_occurrence(image: Image, mask: Mask) -> Floats:
    """Return the share of leaf pixels at each grey level (rows) and Sobel gradient level."""
    red, green, blue = (image[..., channel].astype(np.uint16) for channel in range(3))
    grey = ((77 * red + 150 * green + 29 * blue) >> 8).astype(np.int16)
    down = grey[:-2] + 2 * grey[1:-1] + grey[2:]
    across = grey[:, :-2] + 2 * grey[:, 1:-1] + grey[:, 2:]
    # A pixel beside the background would measure the leaf's outline, not its texture.
    rows = mask[:-2] & mask[1:-1] & mask[2:]
    inner = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
    if not inner.any():
        raise _no_leaf()
    dx, dy = (
        (d[inner]).astype(np.float32)
        for d in (down[:, 2:] - down[:, :-2], across[2:] - across[:-2])
    )
    gradient = np.sqrt(dx * dx + dy * dy)
    steep = np.minimum((gradient * (LEVELS / (gradient.max() or 1))).astype(np.int16), LEVELS - 1)
    cells = grey[1:-1, 1:-1][inner] * LEVELS // 256 * LEVELS + steep
    return np.asarray(np.bincount(cells, minlength=LEVELS**2).reshape(LEVELS, LEVELS) / len(cells))


def texture_features(shares: Floats) -> Floats:
    """Return the ten features in the order of `names.TEXTURE`. Levels count from 1."""

    def entropy(p: Floats) -> float:
        return float(-np.sum(p[p > 0] * np.log2(p[p > 0])))

    levels = np.arange(1.0, len(shares) + 1)
    grey = shares.sum(axis=1)
    gradient = shares.sum(axis=0)
    gaps = (levels[:, None] - levels) ** 2
    off_grey = levels - grey @ levels
    off_gradient = levels - gradient @ levels
    spread = np.sqrt((grey @ off_grey**2) * (gradient @ off_gradient**2))
    correlation = off_grey @ shares @ off_gradient / spread if spread > 1e-12 else 0.0
    return np.array(
        [
            np.sum(shares**2),
            grey @ levels,
            gradient @ levels,
            grey @ grey,
            gradient @ gradient,
            correlation,
            entropy(grey),
            entropy(gradient),
            np.sum(gaps * shares),
            np.sum(shares / (1 + gaps)),
        ]
    )


def leaf_features(image: Image) -> tuple[Floats, Mask]:
    sparse = image[::7, ::7]
    if np.ptp(sparse, axis=2).max() <= 2:
        raise DataError("greyscale", "It is a greyscale image, and the features need colour.")
    smooth = median_filter(image)
    mask = segment(smooth)
    return np.r_[colour_features(smooth, mask), texture_features(co_occurrence(smooth, mask))], mask
