"""The plain meaning of each term of the trade, for tooltips and reports."""

import re

from chemometrics.steps import STEPS
from nirapp.messages import tr

# The translation script collects both sides.
TERMS = {
    "RMSEC": "Typical error on the samples the model was fitted to. It flatters.",
    "RMSECV": "Typical error on samples left out of the fit, with every step repeated.",
    "RMSEP": "Typical error on the test samples, which the model never saw.",
    "Rc": "Correlation of predicted and reference values, on the calibration samples.",
    "Rp": "Correlation of predicted and reference values, on the test samples.",
    "RPD": "The spread of the reference values over the error. Above 3 is excellent.",
    "SEP": "The scatter of the errors about their mean.",
    "SEL": "The laboratory's own error, from duplicate reference values.",
    "RPIQ": "The interquartile range of the reference values over the error.",
    "RER": "The range of the reference values over the error.",
    "RMS": "Root mean square: the typical size, whatever the sign.",
    "SD": "Standard deviation.",
    "Bias": "The mean of predicted minus reference.",
    "Slope": "Of reference against predicted; it should be 1. t counts its standard errors from 1.",
    "Residuals": "Each sample's predicted value minus its reference value.",
    "Cross-validated": "Predicted by a model that was fitted without that sample.",
    "95 % interval": "The reference value lies within it 19 times in 20.",
    "Shared error": "The part of the error that a lot's fruit have in common.",
    "Counts": "The detector's raw signal.",
    "Reflectance": "The light from the sample as a share of that from the white tile.",
    "Absorbance": "log(1 / reflectance). It rises with the amount of what absorbs.",
    "Pretreatment": "Arithmetic on each spectrum that removes scatter and baseline.",
    "Selector": "Chooses the wavelengths that the model is given.",
    "Recipe": "The steps from spectrum to number, joined by +.",
    **{name.upper(): STEPS[name].summary for name in ("snv", "spa", "ga-elm", "pls")},
    "PDS": "Maps a second instrument's spectra onto the first's, a few wavelengths at a time.",
    "SPXY": "Gives the calibration the samples most spread out in spectrum and reference value.",
    "Kennard–Stone": "Gives the calibration the samples most spread out in spectrum.",
    "folds": "Parts of the calibration set, each left out once and then predicted.",
    "Generation": "One round of the genetic search.",
    "used to choose": "This error picked the winner, so it flatters.",
    "Component": "A direction in which the spectra differ most. Like samples lie close together.",
    "Oddness": "How unlike the other spectra here it is. Above 1 it is an outlier.",
    "At the time": "The result that the bench gave when the fruit was measured.",
    "Reference level": "The light from the white tile, beside the median of all its readings here.",
    "Verdict": "Whether the sample is like those that the calibration was built on.",
    "Control chart": "Oven checks in turn. Warning is at 2 and action at 3 times the usual error.",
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
