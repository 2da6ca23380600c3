/* The library program, for any directory of sources. The linker sends the start-up code's call of
 * main here, so that the directory may have a main of its own. */
#define main __wrap_main
#include "library.c"
