/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The usual parameters, in a folder whose C is compiled for size. */
#include "pkm4_small.h"
#include "sike_params_usual.h"
