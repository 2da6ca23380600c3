/* The system calls that newlib's printf, malloc, assert and exit come down to. */
#include "processor.h"

#include <errno.h>
#include <sys/stat.h>

#define KEPT __attribute__((used)) /* only the C library calls these, which LTO does not see */

KEPT void *_sbrk(ptrdiff_t bytes) {
    void *start = memory_grow_heap(bytes);
    if (!start) {
        errno = ENOMEM;
    }
    return start ? start : (void *)-1;
}

KEPT int _write(int file, const char *bytes, int size) {
    (void)file;
    serial_write(bytes, (size_t)size);
    return size;
}

KEPT int _fstat(int file, struct stat *status) {
    (void)file;
    status->st_mode = S_IFCHR;
    return 0;
}

KEPT int _isatty(int file) {
    (void)file;
    return 1;
}

KEPT void _exit(int status) {
    (void)status;
    serial_fatal("called exit or abort");
}

static int unsupported(void) {
    errno = ENOSYS;
    return -1;
}

#define UNSUPPORTED KEPT __attribute__((alias("unsupported")))
UNSUPPORTED int _close(void), _getpid(void), _kill(void), _lseek(void), _read(void);
