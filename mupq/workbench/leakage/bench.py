"""An experiment in one image: where its values go on the board, and each trace's inputs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mupq.board import cores
from mupq.board.campaigns import Bytes, Span, Tracer
from mupq.board.library import MOST_ARGUMENTS, Argument, Library
from mupq.build.image import Image
from mupq.errors import UsageError
from mupq.workbench import places
from mupq.workbench.leakage.experiment import Buffer, Experiment, Words
from mupq.workbench.leakage.values import Random, Secret, repeated

ARGUMENT_REGISTERS = 4
LARGEST_GENERATOR = 512  # bytes of state; a larger variable is more likely a workspace


@dataclass(frozen=True)
class Group:
    """A class of traces."""

    fixed: int | None  # which of the fixed secrets it has, if not random ones
    masked: bool = True


@dataclass(frozen=True)
class Inputs:
    """A row for each trace."""

    passed: Bytes  # the buffers that are not constant
    secrets: Bytes  # unmasked, which the board never sees
    seed: int  # of randombytes


class Bench:
    """It first makes one call as `pkm4 call` does, with all its checks. `limit` is in cycles."""

    def __init__(self, image: Image, experiment: Experiment, seed: int, limit: int) -> None:
        self.image, self.experiment, self.seed, self._limit = image, experiment, seed, limit
        if not any(secret.varies for secret in experiment.secrets):
            raise UsageError(
                f"{experiment.name} has no secret that varies, so there is nothing to test; "
                "pass one as shares:KxN, or as a Secret in leakage.py"
            )
        rng = np.random.default_rng(seed)
        self._fixed = {secret: secret.fixed_values(rng) for secret in experiment.secrets}
        self.fixed_count = max(len(v) for secret, v in self._fixed.items() if secret.varies)
        self._sizes = dict[Secret, int]()
        self._example = {
            b: row[0].tobytes()
            for b, row in self._draw(Group(None), 1, rng, experiment.buffers)[0].items()
        }
        self._fresh = [buffer for buffer in experiment.buffers if not buffer.is_constant]
        self.input_bytes = sum(len(self._example[buffer]) for buffer in self._fresh)

        library = self._library()
        before = self._small_variables(library)
        self.cycles = library.call(experiment.function, *self._arguments(), limit=limit).cycles
        changed = self._small_variables(library).items() - before.items()
        self.kept_state = sorted({name for name, _ in changed} - experiment.variables.keys())

    def _small_variables(self, library: Library) -> dict[str, bytes]:
        start, end = library.address("__data_start"), library.address("__folder_bss_end")
        harness = range(library.address("__folder_data_end"), library.address("__bss_start"))
        return {
            s.name: library.read(s.name)
            for s in self.image.symbols.values()
            if start <= s.address < end
            and s.address not in harness
            and 0 < s.size <= LARGEST_GENERATOR
        }

    def _draw(
        self, group: Group, count: int, rng: Generator, buffers: list[Buffer]
    ) -> tuple[dict[Buffer, Bytes], Bytes]:
        drawn, secrets = dict[Random, Bytes](), []
        for secret, fixed in self._fixed.items():
            if secret.varies and group.fixed is None:
                secrets.append(secret.random_values(count, rng))
            else:
                index = (group.fixed or 0) % len(fixed) if secret.varies else 0
                secrets.append(repeated(fixed[index], count))
            masks = rng if group.masked else None
            drawn[secret] = secret.shared(secrets[-1], masks, self._sizes.get(secret))
            self._sizes[secret] = drawn[secret].shape[1]

        def rows(part: bytes | Random) -> Bytes:
            if isinstance(part, bytes):
                return repeated(part, count)
            if part not in drawn:
                drawn[part] = part.uniform(count, rng)
            return drawn[part]

        contents = {buffer: np.hstack(list(map(rows, buffer.parts or [b""]))) for buffer in buffers}
        return contents, np.hstack(secrets)

    def inputs(self, group: Group, first: int, count: int) -> Inputs:
        """They depend on the seed and on these alone, and so not on the number of threads."""
        kind = 0 if group.fixed is None else group.fixed + 1
        rng = np.random.default_rng([self.seed, 1 + group.masked, kind, first])
        contents, secrets = self._draw(group, count, rng, self._fresh)
        return Inputs(np.hstack(list(contents.values())), secrets, int(rng.integers(1 << 63)))

    def describe_fixed(self, index: int) -> str:
        values = (v[index % len(v)] for secret, v in self._fixed.items() if secret.varies)
        return ", ".join(v.hex() if len(v) <= 8 else f"{v[:8].hex()}..." for v in values)

    def _library(self) -> Library:
        library = Library(self.image)
        for function in (*self.experiment.setup, self.experiment.function):
            library.require_function(function)
        for function in self.experiment.setup:
            library.call(function, limit=self._limit)
        for name, buffer in self.experiment.variables.items():
            address, content = library.address(name), self._example[buffer]
            room = self.image.symbols[name].size or library.address("__bss_end") - address
            if not library.address("__data_start") <= address < library.address("__bss_end"):
                raise UsageError(f"{name} is not a variable in RAM")
            if len(content) > room:
                raise UsageError(f"{name} has {room} bytes, and is given {len(content)}")
            library.board.write(address, content)
        return library

    def _passed(self) -> Iterator[tuple[Argument, Buffer | None]]:
        """Each argument of the call, with the buffer that it is or that it is a word of."""
        copies = {buffer: bytearray(content) for buffer, content in self._example.items()}
        for given in self.experiment.arguments:
            if isinstance(given, int):
                yield given, None
            elif not isinstance(given, Words):
                yield copies[given], given
            elif len(copies[given]) % 4 or self.experiment.arguments.count(given) > 1:
                raise UsageError("Words takes a multiple of four bytes, and is passed once")
            else:
                yield from ((word, given) for word in np.frombuffer(copies[given], "<u4").tolist())

    def _arguments(self) -> list[Argument]:
        if len(arguments := [argument for argument, _ in self._passed()]) > MOST_ARGUMENTS:
            raise UsageError(f"a call takes at most {MOST_ARGUMENTS} arguments")
        return arguments

    def tracer(self) -> Tracer:
        """Its outputs are the return value, and then every buffer that is passed by address."""
        library, experiment = self._library(), self.experiment
        call = library.begin(experiment.function, self._arguments())
        spans = {buffer: list[Span]() for buffer in experiment.buffers}
        for k, (_, buffer) in enumerate(self._passed()):
            if isinstance(buffer, Words):
                stacked = call.entry.registers[cores.SP] + 4 * (k - ARGUMENT_REGISTERS)
                spans[buffer].append(Span(k if k < ARGUMENT_REGISTERS else stacked, 4))
            elif buffer:
                spans[buffer] = [Span(call.values[k], len(self._example[buffer]))]
        for name, buffer in experiment.variables.items():
            spans[buffer] = [Span(library.address(name), len(self._example[buffer]))]
        inputs = [span for buffer in self._fresh for span in spans[buffer]]
        outputs = [span for b, own in spans.items() if not isinstance(b, Words) for span in own]
        excluded = [at for name in experiment.exclude for at in places.starts(self.image, name)]
        # Lanes that part in excluded code take their turns, and some take longer than the first.
        limit = 100 * min(self._limit, self.cycles + 100_000)
        return Tracer(library, inputs, [Span(0, 4), *outputs], excluded, limit)
