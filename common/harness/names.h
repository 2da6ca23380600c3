/* A folder's api.h, under whichever prefix it uses (make's MUPQ_NAMESPACE). */
#ifndef PKM4_NAMES_H
#define PKM4_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include <api.h>

#define PKM4_PASTE_(prefix, name) prefix##name
#define PKM4_PASTE(prefix, name) PKM4_PASTE_(prefix, name)
#define API(name) PKM4_PASTE(MUPQ_NAMESPACE, name)

/* A function that the folder need not have, under a name of the harness's. It is then NULL. */
#define PKM4_STRING_(symbol) #symbol
#define PKM4_STRING(symbol) PKM4_STRING_(symbol)
#ifdef __ELF__
#define OPTIONAL(ours, name, ...) \
    __attribute__((weak)) int ours(__VA_ARGS__) __asm__(PKM4_STRING(API(name)))
#else
#define OPTIONAL(ours, name, ...) static int (*const ours)(__VA_ARGS__) = NULL
#endif

#endif
