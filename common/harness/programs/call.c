/* The library program, for any directory of sources. The linker sends the start-up code's call of
 * main here, so that the directory may have a main of its own. */
#define main __wrap_main
#include "library.c"

/* The fault handler brings in parts of the harness that name these. There is no scheme here. */
struct buffer *const scheme_buffers[] = {NULL};
int call_keypair(void *a, void *b, void *c, void *d, void *e) {
    (void)a, (void)b, (void)c, (void)d, (void)e;
    return -1;
}
