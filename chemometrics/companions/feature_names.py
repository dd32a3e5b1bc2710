"""The names of a photograph's features. The word before the underscore is the family."""

COLOUR = (
    "red",
    "green",
    "blue",
    "excess_green",
    "red_over_green",
    "green_less_red",
    "L",
    "a",
    "b",
    "a_over_b",
)
TEXTURE = (
    "energy",
    "grey_mean",
    "gradient_mean",
    "grey_non_uniformity",
    "gradient_non_uniformity",
    "correlation",
    "grey_entropy",
    "gradient_entropy",
    "inertia",
    "inverse_difference",
)
PHOTO_FEATURES = (*(f"colour_{name}" for name in COLOUR), *(f"texture_{name}" for name in TEXTURE))
