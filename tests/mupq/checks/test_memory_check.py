"""test.py --memory names each kind of error with its line, and lets correct code pass."""

import re

import pytest
from support import in_decaps, pkm4, placeholder, planted_line

BLOCK = "volatile uint8_t *h = malloc(24);"
UNSET = "__attribute__((noipa)) int unset(void) { volatile uint8_t b[8]; return b[2]; }"
ERRORS = {
    "input overread": ("sink = ct[32];", r"read outside \(offset 32 of ct, which has 32 bytes\)"),
    "input underread": ("sink = sk[-1];", r"read outside \(offset -1 of sk"),
    "null": ("uint8_t *volatile p = 0; sink = p[8];", "read outside .*through a null pointer"),
    "far write": ("ss[3000] = 1;", r"write outside \(address 0x2000"),
    "same value into an input": ("*(volatile uint8_t *)ct = ct[0];", r"write outside \(offset 0"),
    "the caller's frame": ("sink = ((volatile uint32_t *)pk)[100];", "read outside"),
    "heap overrun": (f"{BLOCK} h[24] = 1;", r"write outside \(offset 24 of a heap block"),
    "use after free": (f"{BLOCK} free((void *)h); sink = h[3];", "read outside .* a freed heap"),
    "fresh heap": (f"{BLOCK} if (h[1] == 3) sink = 1;", "uninitialised data decides a branch"),
    "fresh stack": ("sink = ct[unset() & 7];", "uninitialised .* an address"),
    "into an output": ("ss[5] ^= unset();", r"uninitialised .*offset 5 of ss"),
    "below SP": ('__asm__ volatile("str r0, [sp, #-8]");', "below the stack pointer"),
    "through libc": ("memcpy(pk, ct + 8, sink + 32);", "read outside .* in memcpy"),
    "through common": ("shake256(pk, 1, ct, 33);", "read outside .*called from shake256"),
}


@pytest.mark.parametrize("name", ERRORS)
def test_an_error_is_named_with_its_line(name, tmp_path):
    code, message = ERRORS[name]
    folder = placeholder(tmp_path, in_decaps(code), head=UNSET)
    done = pkm4("test", "--memory", folder)
    assert done.returncode == 1, done.text
    assert re.search(rf"{message}.*crypto_kem_dec \({planted_line(folder)}\)", done.stdout)


SOUND = """
    static uint8_t table[40] = {1};
    uint8_t unset[16], copy[16], *a = calloc(3, 5), *b = aligned_alloc(64, 64);
    __asm__("" : "=m"(unset));
    memcpy(copy, unset, 16);
    __asm__("" ::"m"(copy));
    a = realloc(a, 300);
    if (a[14] || (uintptr_t)b % 64) return 1;
    a[299] = b[63] = table[39]++;
    strcpy((char *)a, sink ? "" : "hello");
    if (strlen((char *)a) != 5) return 1;
    printf("%d\\n", a[299]);
    free(a);"""


@pytest.mark.parametrize(
    "options", [(), ("-o", "debug"), ("-l",), ("--stack", "ccm"), ("-p", "virtual-nucleo-l4r5zi")]
)
def test_copies_of_unset_bytes_the_heap_and_printing_are_no_errors(options, tmp_path):
    code = SOUND.replace("aligned_alloc", "memalign")
    folder = placeholder(tmp_path, in_decaps(code), head="#include <malloc.h>\n#include <stdio.h>")
    done = pkm4("test", "--memory", "-i", "2", *options, folder)
    assert "SUCCESSFUL (no memory error in 2 rounds)" in done.stdout, done.text


def test_an_output_that_is_left_partly_unwritten(tmp_path):
    change = "randombytes(sk, CRYPTO_SECRETKEYBYTES)", "randombytes(sk, 30)"
    done = pkm4("test", "--memory", placeholder(tmp_path, change))
    assert "uninitialised output: keypair leaves byte 30 of sk unwritten" in done.stdout


def test_a_second_free(tmp_path):
    code = "void *volatile h = malloc(8); free(h); free(h);"
    done = pkm4("test", "--memory", placeholder(tmp_path, in_decaps(code)))
    assert done.returncode == 1 and "frees memory that is free already" in done.stdout


def test_a_verifier_may_not_read_past_a_message_that_is_cut_short(tmp_path):
    change = "    if (smlen < CRYPTO_BYTES)", "    sink = sm[31];\n    if (smlen < CRYPTO_BYTES)"
    folder = placeholder(tmp_path, change, primitive="crypto_sign")
    assert pkm4("test", "-p", "virtual", "-i", "1", folder).returncode == 0
    assert "read outside (offset 31 of sm, which has 31" in pkm4("test", "--memory", folder).stdout


def test_it_needs_a_virtual_board(tmp_path):
    done = pkm4("test", "--memory", "-p", "host", placeholder(tmp_path))
    assert done.returncode == 2 and "--memory needs the virtual board" in done.stderr
