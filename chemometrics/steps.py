"""The table of recipe steps, and the parser of recipes. Imports nothing heavy.

A recipe is steps joined by `+`, ending in a model: `crop(low=928)+snv+spa+ga-elm(hidden=60)`.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from chemometrics.errors import DataError
from chemometrics.translatable import N_

DEFAULT_RECIPE = "snv+spa+ga-elm"
MAX_RECIPE_LENGTH = 500

Value = int | float | str


@dataclass(frozen=True)
class StepKind:
    role: Literal["pretreatment", "selector", "model"]
    estimator: str  # a name in the `chemometrics` package
    summary: str
    options: dict[str, type] = field(default_factory=dict)
    preset: dict[str, Value] = field(default_factory=dict)
    for_spectra: bool = True  # or else for named columns


# Option names that differ from the estimator's parameter.
PARAMETERS = {"hidden": "n_hidden", "components": "n_components"}

_ELM_OPTIONS: dict[str, type] = {"hidden": int, "activation": str, "published": int}

STEPS = {
    "crop": StepKind(
        "pretreatment",
        "Crop",
        N_("Keep one or several ranges of wavelengths"),
        {"low": float, "high": float, "ranges": str},
    ),
    "snv": StepKind("pretreatment", "SNV", N_("Standard normal variate: removes scatter")),
    "msc": StepKind("pretreatment", "MSC", N_("Multiplicative scatter correction")),
    "emsc": StepKind(
        "pretreatment", "EMSC", N_("Scatter correction with a curved baseline"), {"degree": int}
    ),
    "vn": StepKind("pretreatment", "VectorNormaliser", N_("Vector normalisation: unit length")),
    "sg0": StepKind(
        "pretreatment", "SavitzkyGolay", N_("Savitzky–Golay smoothing"), {"window": int}
    ),
    "sg1": StepKind(
        "pretreatment", "SavitzkyGolay", N_("First derivative"), {"window": int}, {"derivative": 1}
    ),
    "sg2": StepKind(
        "pretreatment", "SavitzkyGolay", N_("Second derivative"), {"window": int}, {"derivative": 2}
    ),
    "detrend": StepKind("pretreatment", "Detrend", N_("Remove a curved baseline"), {"degree": int}),
    "spa": StepKind(
        "selector",
        "SPA",
        N_("Successive projections: the wavelengths that repeat each other least"),
        {"max_variables": int, "smooth": int, "pool": int, "derivatives": int, "published": int},
        {"smooth": 2, "pool": 1},
    ),
    "si-pls": StepKind(
        "selector",
        "SiPLS",
        N_("The combination of intervals on which PLS does best"),
        {"intervals": int, "combine": int, "max_components": int},
    ),
    "ga-pls": StepKind(
        "selector",
        "GAPLS",
        N_("The wavelengths that a genetic search with PLS keeps most often"),
        {
            "population": int,
            "generations": int,
            "runs": int,
            "max_components": int,
            "published": int,
        },
    ),
    "cars": StepKind(
        "selector",
        "CARS",
        N_("The wavelengths whose PLS coefficients survive repeated sampling"),
        {"runs": int, "max_components": int},
    ),
    "auto": StepKind(
        "model", "AutoRegressor", N_("A blend of models and pretreatments; no settings")
    ),
    "svm": StepKind("model", "SVMRegressor", N_("Support vector machine, with a grid search")),
    "pls": StepKind("model", "PLSRegressor", N_("Partial least squares"), {"components": int}),
    "elm": StepKind("model", "ELMRegressor", N_("Extreme learning machine"), _ELM_OPTIONS),
    "ga-elm": StepKind(
        "model",
        "GAELMRegressor",
        N_("Extreme learning machine with a hidden layer found by a genetic search"),
        _ELM_OPTIONS | {"population": int, "generations": int, "patience": int},
    ),
}
_HIDDEN_AND_EPOCHS: dict[str, type] = {"hidden": int, "epochs": int}
_FOR_COLUMNS = {
    "belsley": StepKind("pretreatment", "Belsley", N_("List influential rows; drops nothing")),
    "periods": StepKind("pretreatment", "Periods", N_("Add every window of consecutive periods")),
    "clusters": StepKind("selector", "VariableClusters", N_("The best variable of each cluster")),
    "lasso": StepKind("selector", "LassoScreen", N_("Screen by correlation, Lasso and VIF")),
    "ols": StepKind("model", "OLSRegressor", N_("Multiple linear regression")),
    "bp": StepKind(
        "model", "BPRegressor", N_("A network trained by backpropagation"), _HIDDEN_AND_EPOCHS
    ),
    "ga-bp": StepKind(
        "model", "GABPRegressor", N_("A network started by a genetic search"), _HIDDEN_AND_EPOCHS
    ),
    "networks": StepKind(
        "model",
        "NetworkSearch",
        N_("The simplest good network of two hidden layers"),
        {"candidates": int, "epochs": int},
    ),
    "best": StepKind("model", "BestOf", N_("The best of several models, joined by /"), {"of": str}),
}
STEPS |= {name: replace(kind, for_spectra=False) for name, kind in _FOR_COLUMNS.items()}
NAMED_RECIPES = {
    "cane-pol": "belsley+networks",
    "leaf-water": "clusters+best(of=svm/ga-bp/elm)",
    "crop-traits": "periods+lasso+best(of=ols/bp)",
}


@dataclass(frozen=True)
class ParsedStep:
    name: str
    options: dict[str, Value]

    @property
    def kind(self) -> StepKind:
        return STEPS[self.name]

    def __str__(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in self.options.items())
        return f"{self.name}({options})" if options else self.name


def parse_ranges(text: str) -> list[tuple[float, float]]:
    """Return the ends in a text such as `1100-1350/1500-1800`."""
    number = r"\s*(\d+(?:\.\d+)?)\s*"
    matches = [re.fullmatch(f"{number}[-–:]{number}", part) for part in text.split("/") if text]
    ranges = [(float(match[1]), float(match[2])) for match in matches if match]
    if len(ranges) < len(matches) or any(low > high for low, high in ranges):
        raise DataError(
            "bad_ranges",
            "Write ranges from low to high, as 1100-1350/1500-1800, not '{text}'.",
            text=text,
        )
    return ranges


def _parse_option(step: str, text: str) -> tuple[str, Value]:
    name, _, value = text.partition("=")
    allowed = STEPS[step].options
    if name not in allowed:
        raise DataError(
            "unknown_option",
            "The step {step} has no option '{name}'. Its options: {options}.",
            step=step,
            name=name,
            options=", ".join(allowed) or "-",
        )
    try:
        return name, allowed[name](value)
    except ValueError:
        raise DataError(
            "bad_option",
            "'{value}' is not a valid value for {name} in the step {step}.",
            value=value,
            name=name,
            step=step,
        ) from None


def _parse_step(text: str) -> ParsedStep:
    match = re.fullmatch(r"([\w-]+)(?:\(([^()]*)\))?", text)
    if not match or match[1] not in STEPS:
        raise DataError(
            "unknown_step",
            "'{text}' is not a recipe step. The steps are: {steps}.",
            text=text,
            steps=", ".join(STEPS),
        )
    options = [_parse_option(match[1], part) for part in (match[2] or "").split(",") if part]
    return ParsedStep(match[1], dict(options))


def parse_recipe(recipe: str) -> list[ParsedStep]:
    if len(recipe) > MAX_RECIPE_LENGTH:
        raise DataError(
            "long_recipe", "A recipe may have at most {limit} characters.", limit=MAX_RECIPE_LENGTH
        )
    plain = "".join(recipe.lower().split())
    steps = [_parse_step(text) for text in NAMED_RECIPES.get(plain, plain).split("+")]
    if [step.kind.role == "model" for step in steps] != [False] * (len(steps) - 1) + [True]:
        raise DataError(
            "no_model",
            "A recipe has one model, as its last step: one of {models}.",
            models=", ".join(name for name, kind in STEPS.items() if kind.role == "model"),
        )
    return steps
