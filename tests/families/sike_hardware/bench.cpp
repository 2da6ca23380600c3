// Drives a module with the ports clock, in and out: a vector from standard input in each cycle, and
// one to standard output after it.
#include "Model.h"

#include <cstdio>

int main() {
    Model model;
    while (fread(&model.in, sizeof model.in, 1, stdin)) {
        model.clock = 0;
        model.eval();
        model.clock = 1;
        model.eval();
        fwrite(&model.out, sizeof model.out, 1, stdout);
    }
}
