#include "../../harness/harness.h"

struct outcome platform_call(const struct operation *operation) {
    void *const *a = operation->arguments;
    return (struct outcome){.returned = operation->function(a[0], a[1], a[2], a[3], a[4])};
}
