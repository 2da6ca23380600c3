# pqm4's run-KIND-tests and run-SCHEME-KIND-tests. Each runs images on a virtual board or in QEMU,
# and keeps what they print in benchmarks/KIND/FOLDER/frommake.

RUN_KINDS := speed stack hashing

ifeq ($(origin PLATFORM),file)
RUNNER := '$(ANY_PYTHON)' -m mupq run -p virtual
else ifeq ($(call setting,way),virtual)
RUNNER := '$(ANY_PYTHON)' -m mupq run -p $(PLATFORM)
else
RUNNER := $(call setting,way.command)
endif
ifneq ($(and $(filter run-%-tests,$(MAKECMDGOALS)),$(if $(RUNNER),,none)),)
$(error the run targets need a virtual board or QEMU; use benchmarks.py -p $(PLATFORM))
endif

# As in pqm4, the stack's file begins with the image's size. A run that fails leaves no file.
define keep_output
	@echo "  RUN     $<"
	$(Q)mkdir -p $(@D) && rm -f $@
	$(Q){ $(if $(filter benchmarks/stack/%,$@),$(OBJCOPY:objcopy=size) $< &&) $(RUNNER) $< </dev/null; } >$<.out
	$(Q)if grep ^ERROR $<.out >&2; then exit 1; fi
	$(Q)cp $<.out $@
endef

define run_rule
.PHONY: run-$(scheme)-$(kind)-tests
run-$(kind)-tests run-$(scheme)-$(kind)-tests: benchmarks/$(kind)/$(folder)/frommake
benchmarks/$(kind)/$(folder)/frommake: $(call image,$(name),$(kind)) FORCE
	$$(keep_output)
endef
run_rules = $(foreach kind,$(RUN_KINDS),$(eval $(run_rule)))
.PHONY: $(RUN_KINDS:%=run-%-tests)
$(if $(filter run-% benchmarks/%,$(MAKECMDGOALS)),$(call for_each_folder,run_rules))
