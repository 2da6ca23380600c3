/* What the hosted files use of each other. */
#ifndef PKM4_PROCESSOR_H
#define PKM4_PROCESSOR_H

#include "../../harness/harness.h"

int checked_call(const struct operation *operation); /* jump.c or jump_arm.c */

#endif
