/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* crypto_declassify(pointer, size) says that those bytes are public from here on, so that
 * `test.py --constant-time` lets them decide a branch or an address.
 *
 * It is an empty assembly statement, and so costs no instruction. Every build compiles the same
 * statement. The build that is checked also records where the compiler keeps the bytes, and adds
 * a NOP so that the record has an address which no other path through the function shares. */
#ifndef CRYPTO_DECLASSIFY_H
#define CRYPTO_DECLASSIFY_H

#if defined(__arm__) && defined(__GNUC__)

#ifndef PKM4_MARKERS
#define PKM4_MARKERS 0
#endif

#define PKM4_TEXT_(x) #x
#define PKM4_TEXT(x) PKM4_TEXT_(x)
/* clang-format off */
#define PKM4_RECORD(text)                                                                     \
    ".if " PKM4_TEXT(PKM4_MARKERS) "\n9999: nop.w\n.pushsection .debug_pkm4_markers\n"         \
    ".4byte 9999b\n.asciz \"" text "\"\n.popsection\n.endif"

#ifdef __clang__
/* Clang copies an operand that may be in memory, so it is given the address. */
#define PKM4_MARK(state, pointer, size)                                                       \
    __asm__ __volatile__(PKM4_RECORD(state " [%0];%1")                                        \
                         : : "r"(pointer), "r"((unsigned)(size)) : "memory")
#else
/* A plain integer may stay in its register; anything else is named by its place in memory. */
#define PKM4_IS(pointer, type) __builtin_types_compatible_p(__typeof__((pointer) + 0), type *)
#define PKM4_IS_WORD(pointer)                                                                 \
    (PKM4_IS(pointer, int) || PKM4_IS(pointer, unsigned) || PKM4_IS(pointer, long) ||         \
     PKM4_IS(pointer, unsigned long))
#define PKM4_MARK(state, pointer, size)                                                       \
    do {                                                                                      \
        if (PKM4_IS_WORD(pointer) && __builtin_constant_p(size) && (size) == 4) {             \
            typedef unsigned __attribute__((may_alias)) pkm4_word;                            \
            __asm__ __inline__ __volatile__(PKM4_RECORD(state " %0;%1")                       \
                                            : "+or"(*(pkm4_word *)(pointer)) : "n"(4));       \
        } else {                                                                              \
            __asm__ __inline__ __volatile__(PKM4_RECORD(state " %0;%1")                       \
                                            : "+o"(*(char (*)[])(pointer))                    \
                                            : "rn"((unsigned)(size)));                        \
        }                                                                                     \
    } while (0)
#endif
/* clang-format on */

#elif defined(__AVR__)

/* The checked build adds a move of r30 (public) or r31 (secret) to itself. Every build spends a few
 * cycles on putting the address into Z and the size into X. */
#if PKM4_MARKERS
#define PKM4_MARKER(state) ".ifc " state ",public\n mov r30, r30\n.else\n mov r31, r31\n.endif"
#else
#define PKM4_MARKER(state) ""
#endif
#define PKM4_MARK(state, pointer, size) \
    __asm__ __volatile__(PKM4_MARKER(state) : : "z"(pointer), "x"((unsigned)(size)) : "memory")

#else
#define PKM4_MARK(state, pointer, size) ((void)(pointer), (void)(size))
#endif

#define crypto_declassify(pointer, size) PKM4_MARK("public", pointer, size)

/* The reverse, for secrets that come from neither the secret key nor randombytes. */
#define crypto_classify(pointer, size) PKM4_MARK("secret", pointer, size)

#endif
