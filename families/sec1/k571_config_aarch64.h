/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The stack to wipe: the deepest that an operation goes, with room for other compilers. */
#ifndef K571_CONFIG_H
#define K571_CONFIG_H

#define K571_STACK_BYTES 6144

#endif
