/* A folder's api.h, under whichever prefix it uses (make's MUPQ_NAMESPACE). */
#ifndef PKM4_NAMES_H
#define PKM4_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include <api.h>

#define PKM4_PASTE_(prefix, name) prefix##name
#define PKM4_PASTE(prefix, name) PKM4_PASTE_(prefix, name)
#define API(name) PKM4_PASTE(MUPQ_NAMESPACE, name)

#endif
