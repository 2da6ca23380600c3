# Jobs for people. Nothing here affects how firmware is built.

RUN := .venv/bin/python

# pqm4's default platform is a physical board, but these jobs need none.
BENCH_PLATFORM := $(if $(filter file,$(origin PLATFORM)),virtual,$(PLATFORM))

JOBS := setup bench check prove lint generate figures
.PHONY: $(JOBS)
setup:
	$(Q)PYTHON='$(PYTHON)' sh .ci/setup.sh
bench: setup
	$(Q)$(RUN) benchmarks.py -p $(BENCH_PLATFORM) --tuned -i auto
check: setup
	$(Q)$(RUN) -m pytest -n auto --dist worksteal $(if $(call on,$(FULL)),--full) $(SHARD:%=--shard %)
prove: setup
	$(Q)$(RUN) -m mupq prove
lint: setup
	$(Q).venv/bin/ruff check
	$(Q).venv/bin/ruff format --check
	$(Q).venv/bin/mypy
	$(Q)find common sim families crypto_* mupq tests docs -type f -name '*.[ch]' -print0 | \
	    xargs -0 .venv/bin/clang-format --dry-run --Werror
generate: setup
	$(Q)$(RUN) -m asmgen
figures: setup
	$(Q)$(RUN) -m mupq.figures
