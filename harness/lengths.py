"""Sets of lengths, in bytes."""

from typing import Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from widebench.harness.files import Strict


class Lengths(Strict):
    """min, min + step, ... up to max. A manifest may give one number instead."""

    min: NonNegativeInt
    max: NonNegativeInt | None = None
    step: PositiveInt = 1

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, value: object) -> object:
        return {"min": value, "max": value} if isinstance(value, int) else value

    @model_validator(mode="after")
    def _max_is_reached(self) -> Self:
        if self.max is not None and self.max not in self:
            raise ValueError("max must be min plus a whole number of steps")
        return self

    def __contains__(self, length: int) -> bool:
        return length == self.nearest(length) and length >= self.min

    def nearest(self, length: int) -> int:
        """The greatest allowed length up to `length`, or else the least of all."""
        capped = length if self.max is None else min(length, self.max)
        return self.min + max(0, capped - self.min) // self.step * self.step

    def __str__(self) -> str:
        least = "1 byte" if self.min == 1 else f"{self.min} bytes"
        if self.min == self.max:
            return least
        span = f"{least} or more" if self.max is None else f"{self.min} to {self.max} bytes"
        return span if self.step == 1 else f"{span}, in steps of {self.step}"
