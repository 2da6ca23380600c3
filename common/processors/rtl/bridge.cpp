// Joins a driver and the harness to Verilator's model of the module `core`.
#include "Model.h"
#include "hardware.h"

namespace {

constexpr int RESET_CYCLES = 32;

void tick(Model &model) {
    model.clock = 0;
    model.eval();
    model.clock = 1;
    model.eval();
}

Model *started() {
    auto *context = new VerilatedContext;
    context->threads(1); // the harness forks
    auto *model = new Model(context);
    model->reset = 1;
    for (int k = 0; k < RESET_CYCLES; k++) {
        tick(*model);
    }
    model->reset = 0;
    return model;
}

Model &core() {
    static Model *model = started();
    return *model;
}

uint8_t transfer(unsigned address, bool writes, uint8_t byte) {
    Model &model = core();
    model.address = address;
    model.write = writes;
    model.write_data = byte;
    tick(model);
    return model.read_data;
}

} // namespace

void hardware_write(unsigned address, uint8_t byte) {
    transfer(address, true, byte);
}

uint8_t hardware_read(unsigned address) {
    return transfer(address, false, 0);
}

// The core's own counter has 32 bits, and is read before and after every operation.
extern "C" uint64_t hal_get_time(void) {
    static uint64_t total;
    return total += static_cast<uint32_t>(core().cycles - total);
}
