"""The numerics of the companion studies, whose predictors are not spectra."""
