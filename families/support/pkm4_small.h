/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For a folder whose C takes little of its time: it is compiled for size, even where the rest of a
 * firmware is not. This must come before any function. */
#define PKM4_SMALL
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#pragma GCC optimize("Os")
#endif
