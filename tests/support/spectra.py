"""Small synthetic spectra, and plain textbook versions of the fast algorithms."""

import numpy as np


def mixtures(samples=60, wavelengths=40, seed=0, noise=0.003):
    """Return spectra of four overlapping bands with scatter, and the first band's amount."""
    rng = np.random.default_rng(seed)
    position = np.linspace(0, 1, wavelengths)
    bands = np.exp(-(((position - np.array([[0.3], [0.45], [0.6], [0.85]])) / 0.12) ** 2))
    amounts = rng.uniform(0.5, 1.5, (samples, 4))
    spectra = (amounts @ bands) * rng.uniform(0.9, 1.1, (samples, 1)) + rng.uniform(
        0, 0.2, (samples, 1)
    )
    return spectra + rng.normal(0, noise, spectra.shape), 10 * amounts[:, 0] + rng.normal(
        0, 0.1, samples
    )


def textbook_spa(X: np.ndarray, y: np.ndarray, longest: int) -> tuple[float, list[int]]:
    """Return (error, chain) of the best prefix, by explicit projections and refits."""
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    best = (np.inf, [])
    for start in range(X.shape[1]):
        projected, chain = scaled.copy(), [start]
        while True:
            basis = np.linalg.qr(np.c_[np.ones(len(y)), scaled[:, chain]])[0]
            left_out = (y - basis @ (basis.T @ y)) / (1 - np.sum(basis**2, axis=1))
            best = min(best, (np.sqrt(np.mean(left_out**2)), sorted(chain)))
            if len(chain) == longest:
                break
            last = projected[:, chain[-1]].copy()
            projected -= np.outer(last, last @ projected / (last @ last))
            lengths = np.linalg.norm(projected, axis=0)
            lengths[chain] = -1
            chain.append(int(lengths.argmax()))
    return best
