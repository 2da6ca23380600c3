/* One call, on a processor whose registers the harness does not know. */
#include "processor.h"

int checked_call(const struct operation *operation) {
    void *const *a = operation->arguments;
    return operation->function(a[0], a[1], a[2], a[3], a[4]);
}
