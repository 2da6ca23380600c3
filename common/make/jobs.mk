# Jobs for people. Nothing here affects how firmware is built.

RUN := .venv/bin/python

# pqm4's default platform is a physical board, but these jobs need none.
BENCH_PLATFORM := $(if $(filter file,$(origin PLATFORM)),virtual,$(PLATFORM))

# What flashes a physical board, besides st-flash, which is always installed.
FLASHER = $(filter openocd,$(call setting,way.flasher)) $(if $(filter bootloader,$(call setting,way)),avrdude)

JOBS := setup bench check prove lint generate figures
.PHONY: $(JOBS)
setup:
	$(Q)PYTHON='$(PYTHON)' PKM4_TOOLS='$(or $(TOOLS),$(call processor_setting,tools)) $(FLASHER)' \
	    PKM4_TOOL_PACKAGES='$(or $(TOOLS),$(if $(call processor_setting,tools),$(call processor_setting,packages))) $(FLASHER)' \
	    sh .ci/setup.sh
	$(Q)$(if $(filter chipwhisperer,$(call setting,way)),$(RUN) -m pip install --quiet chipwhisperer)
bench: setup
	$(Q)$(RUN) benchmarks.py -p $(BENCH_PLATFORM) --tuned -i auto --budget 2
# Tests and figures start Python many times, and containers often forbid it to keep its bytecode.
check: setup
	$(Q)$(RUN) -m compileall -q asmgen mupq proofs
	$(Q)$(RUN) -m pytest -n auto --dist worksteal $(SHARD:%=--shard %) \
	    $(if $(call on,$(SLOW)),--slow) $(if $(call on,$(FULL)),--full)
prove: setup
	$(Q)$(RUN) -m mupq prove
lint: TOOLS := verilator
lint: setup
	$(Q).venv/bin/ruff check
	$(Q).venv/bin/ruff format --check
	$(Q).venv/bin/mypy
	$(Q)find common sim families crypto_* mupq tests docs -type f \( -name '*.[ch]' -o -name '*.cpp' \) -print0 | \
	    xargs -0 .venv/bin/clang-format --dry-run --Werror
	$(Q)for folder in crypto_*/*/fpga*/; do verilator --lint-only -Wall --top-module core \
	    $$(grep -l '^package ' $$folder*.sv) $$(grep -L '^package ' $$folder*.sv) || exit; done
generate: setup
	$(Q)$(RUN) -m asmgen
figures: setup
	$(Q)$(RUN) -m compileall -q mupq
	$(Q)$(RUN) -m mupq.tools.figures
