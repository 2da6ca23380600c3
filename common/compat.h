/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The two macros that PQClean's folders expect. */
#ifndef PQCLEAN_COMMON_COMPAT_H
#define PQCLEAN_COMMON_COMPAT_H

#define PQCLEAN_VLA(type, name, count) type name[count]

/* Hides a value's range from the compiler, which might otherwise turn a mask into a branch. */
#define PQCLEAN_PREVENT_BRANCH_HACK(value) __asm__("" : "+r"(value));

#endif
