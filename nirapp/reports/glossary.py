"""The plain meaning of each term of the trade, for tooltips and reports."""

import re

from chemometrics.steps import STEPS
from chemometrics.translatable import N_
from nirapp.messages import tr

TERMS = {
    "RMSEC": N_("Typical error on the samples the model was fitted to. It flatters."),
    "RMSECV": N_("Typical error on samples left out of the fit, with every step repeated."),
    "RMSEP": N_("Typical error on the test samples, which the model never saw."),
    "Rc": N_("Correlation of predicted and reference values, on the calibration samples."),
    "Rp": N_("Correlation of predicted and reference values, on the test samples."),
    "RPD": N_("The spread of the reference values over the error. Above 3 is excellent."),
    "SEP": N_("The scatter of the errors about their mean."),
    "SEL": N_("The laboratory's own error, from duplicate reference values."),
    "RPIQ": N_("The interquartile range of the reference values over the error."),
    "RER": N_("The range of the reference values over the error."),
    "RMS": N_("Root mean square: the typical size, whatever the sign."),
    "SD": N_("Standard deviation."),
    N_("Bias"): N_("The mean of predicted minus reference."),
    N_("Slope"): N_(
        "Of reference against predicted; it should be 1. t counts its standard errors from 1."
    ),
    N_("Residuals"): N_("Each sample's predicted value minus its reference value."),
    N_("Cross-validated"): N_("Predicted by a model that was fitted without that sample."),
    N_("95 % interval"): N_("The reference value lies within it 19 times in 20."),
    N_("New lot"): N_("RMSECV with whole lots left out: the error to expect on the next lot."),
    N_("New sample"): N_("The error on a further sample of a lot that the model has seen."),
    N_("Shared error"): N_("The part of the error that a lot's samples have in common."),
    N_("Counts"): N_("The detector's raw signal."),
    N_("Reflectance"): N_("The light from the sample as a share of that from the white tile."),
    N_("Absorbance"): N_("log(1 / reflectance). It rises with the amount of what absorbs."),
    N_("Pretreatment"): N_("Arithmetic on each spectrum that removes scatter and baseline."),
    N_("Selector"): N_("Chooses the wavelengths that the model is given."),
    N_("Recipe"): N_("The steps from spectrum to number, joined by +."),
    **{name.upper(): STEPS[name].summary for name in ("snv", "spa", "ga-elm", "pls")},
    "PDS": N_("Maps a second instrument's spectra onto the first's, a few wavelengths at a time."),
    "SPXY": N_(
        "Gives the calibration the samples most spread out in spectrum and reference value."
    ),
    N_("Kennard–Stone"): N_("Gives the calibration the samples most spread out in spectrum."),
    N_("folds"): N_("Parts of the calibration set, each left out once and then predicted."),
    N_("Generation"): N_("One round of the genetic search."),
    N_("used to choose"): N_("This error picked the winner, so it flatters."),
    N_("Component"): N_(
        "A direction in which the spectra differ most. Like samples lie close together."
    ),
    N_("Outlier distance"): N_(
        "How unlike the other spectra here it is. Above 1 it is an outlier."
    ),
    N_("Bench result"): N_("The result that the bench gave when the sample was measured."),
    N_("Reference level"): N_(
        "The light from the white tile, beside the median of all its readings here."
    ),
    N_("Sensitivity"): N_(
        "How far the prediction moves when the spectrum rises at one wavelength."
    ),
    N_("Loading"): N_("How much each wavelength counts in a component."),
    "VIP": N_("A wavelength's importance to a PLS model. Above 1 is above average."),
    "T²": N_("How far a spectrum lies from the middle, within the components."),
    "Q": N_("How much of a spectrum the components leave unexplained."),
    N_("Verdict"): N_("Whether the sample is like those that the calibration was built on."),
    N_("Control chart"): N_(
        "Lab checks in turn: predicted minus reference. Warning is at 2 and action at 3 times the "
        "usual error."
    ),
}


def explanation(term: str) -> str:
    return tr(TERMS[term])


def _names(text: str, term: str) -> bool:
    # Not \b, since Chinese has no spaces between words.
    return bool(re.search(rf"(?<![a-z]){re.escape(term)}(?![a-z])", text))


def explain(text: str) -> str:
    """Return a line for each term in a text that is in the user's language."""
    plain = text.casefold()
    shown = {term: tr(term).casefold() for term in TERMS}
    found = (term for term, name in shown.items() if name in plain and _names(plain, name))
    return "\n".join(f"{tr(term)}: {explanation(term)}" for term in found)
