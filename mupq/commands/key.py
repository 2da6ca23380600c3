"""Turns a PEM or DER key or certificate into the bytes that pkm4's functions take. A private key
is written only to a new file that you name, which only you can read."""

import argparse
import getpass
import os
import re
import sys
from pathlib import Path

from mupq.errors import Failure, UsageError
from mupq.export import key_files, keys
from mupq.system import console, paths

LONGEST_FILE = 1 << 16
BYTES_IN_A_LINE = 12


def _identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a name in C")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a key, a certificate or a certificate request")
    forms = "a C array, hexadecimal digits or the bytes themselves (default: c)"
    add("--format", choices=("c", "hex", "raw"), default="c", help=forms)
    add("-o", "--output", type=Path, metavar="FILE", help="a new file; a private key needs one")
    add("--public", action="store_true", help="take the public half of a private key")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--expanded", action="store_true", help="give the key for the _expanded functions")
    either("--seed", action="store_true", help="give the seed for keypair_from_seed")
    add("--name", type=_identifier, help="the name of the C array (default: such as p256_pk)")
    asked = "its first line decrypts the key (default: ask at the terminal)"
    add("--password-file", type=Path, metavar="FILE", help=asked)


def _read(file: Path) -> bytes:
    try:
        if (content := paths.read_limited(file, LONGEST_FILE)) is None:
            raise UsageError(f"{file} is longer than the limit of {LONGEST_FILE} bytes")
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    return content


def _password(file: Path | None) -> bytes:
    if file:
        return paths.text_of(_read(file)).partition("\n")[0].removesuffix("\r").encode()
    if not (sys.stdin and sys.stdin.isatty()):
        raise Failure("it is encrypted; give its password with --password-file")
    return getpass.getpass().encode()


def _as_c(key: keys.Converted, name: str | None) -> str:
    suffix = {"public key": "pk", "secret key": "sk"}.get(key.form, key.form.replace(" ", "_"))
    alignment = " __attribute__((aligned(4)))" if key.form.startswith("expanded") else ""
    starts = range(0, len(key.content), BYTES_IN_A_LINE)
    rows = (" ".join(f"{b:#04x}," for b in key.content[k : k + BYTES_IN_A_LINE]) for k in starts)
    lines = [
        f"/* The {key.form} for {key.prefix}.h, written by `pkm4 key`. */",
        "#include <stdint.h>",
        "",
        f"const uint8_t {name or f'{key.prefix}_{suffix}'}[{len(key.content)}]{alignment} = {{",
        *(f"    {row}" for row in rows),
        "};\n",
    ]
    return "\n".join(lines)


def _formatted(key: keys.Converted, options: argparse.Namespace) -> bytes:
    if options.format == "raw":
        return key.content
    return (
        _as_c(key, options.name) if options.format == "c" else f"{key.content.hex()}\n"
    ).encode()


def _write_new(file: Path, content: bytes, mode: int) -> None:
    """A file that exists may be a link, or open elsewhere, whatever mode it is then given."""
    try:
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except FileExistsError:
        raise UsageError(f"{file} exists already; name a new file") from None
    except OSError as error:
        raise Failure(f"cannot make {file}: {error.strerror}") from None
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
    except OSError as error:
        file.unlink()
        raise Failure(f"cannot write {file}: {error.strerror}") from None


def run(options: argparse.Namespace) -> int:
    convert = keys.expanded if options.expanded else keys.seed if options.seed else keys.plain
    try:
        found = key_files.read(_read(options.file), lambda: _password(options.password_file))
        if options.public:
            found = key_files.public_half(found)
        if keys.stored_form(found).is_secret and not options.output:
            raise UsageError(
                f"{options.file} holds a private key, which is never printed; "
                "name a file for it with --output, or ask for its public half with --public"
            )
        key = convert(found)
    except Failure as failure:
        raise Failure(f"{options.file}: {failure}") from None
    if options.output:
        _write_new(options.output, _formatted(key, options), 0o600 if key.is_secret else 0o666)
        console.note(f"Wrote the {key.form} for {key.prefix}.h to {options.output}")
    elif options.format == "raw" and sys.stdout.isatty():
        raise UsageError("raw bytes would garble the terminal; name a file with --output")
    else:
        sys.stdout.buffer.write(_formatted(key, options))
    return 0
