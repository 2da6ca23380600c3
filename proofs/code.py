"""An image as a proof sees it. What the proof learns of it passes through here, and is noted."""

import functools

from mupq.build.image import Image
from proofs.errors import Unproved

_flat = functools.lru_cache(maxsize=8)(Image.flat)


class Code:
    def __init__(self, image: Image) -> None:
        self._image, (self._start, self._flash) = image, _flat(image)
        self.spans: set[tuple[int, int]] = set()  # an address and a size
        self.names: set[str] = set()

    def peek(self, address: int, size: int) -> bytes:
        """Those of the bytes that lie in flash. The caller notes the ones that matter."""
        at = address - self._start
        return self._flash[at : at + size] if at >= 0 else b""

    def read(self, address: int, size: int) -> bytes | None:
        if len(found := self.peek(address, size)) < size:
            return None
        self.spans.add((address, size))
        return found

    def address(self, name: str) -> int:
        if name not in self._image.symbols:
            raise Unproved(f"there is no symbol {name}")
        self.names.add(name)
        return self._image.symbols[name].address

    def extent(self, function: str) -> range:
        symbol = self._image.symbols.get(function)
        if not (symbol and (code := self._image.function_at(symbol.address))):
            raise Unproved("there is no function of that name")
        return range(self.address(function), code.address + code.size)
