"""The error for data or a recipe that cannot be modelled."""

from functools import partial


class DataError(ValueError):
    """A stable code, a translatable template and its values."""

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.code, self.template, self.values = code, template, values

    def __reduce__(self) -> tuple[object, ...]:  # so that it survives the trip from a worker
        return partial(DataError, self.code, self.template, **self.values), ()
