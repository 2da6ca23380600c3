from collections.abc import Mapping


class Unproved(Exception):
    """Says why. It may name the instruction that it is about, and an input that fails."""

    def __init__(
        self, reason: str, address: int | None = None, inputs: Mapping[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.address, self.inputs = address, inputs
