# pqm4's collective targets.

define collections
$(scheme)_IMAGES += $(foreach kind,test speed hashing stack testvectors,$(call image,$(name),$(kind)))
SCHEMES += $(scheme)
LIBS += $(OBJ)/lib$(name).a
VECTORS += $(if $(filter $(call setting,portable),$(notdir $(folder))),$(call image,$(name),testvectors))
endef
collect = $(eval $(collections))
$(call for_each_folder,collect)

SCHEMES := $(sort $(SCHEMES))
IMAGES := $(foreach scheme,$(SCHEMES),$($(scheme)_IMAGES)) $(DIAGNOSTICS:%=elf/%.elf)
.PHONY: all tests tests-bin tests-hex libs testvectors host-goals libclean clean
all: tests tests-bin libs
tests: $(IMAGES)
tests-bin: $(IMAGES:elf/%.elf=bin/%.bin)
tests-hex: $(IMAGES:elf/%.elf=bin/%.hex)
libs: $(LIBS)

# Programs that test the board and the common code. boardtest times each bank of RAM.
define diagnostic_rules
$(OBJ)/plain/diagnostics/$(name).o: common/diagnostics/$(name:-fast=).c FORCE
	$$(call compiled,plain,$(UNMEASURED) -DCLOCK=CLOCK_$(if $(filter %-fast,$(name)),FAST,BENCHMARK) \
	    '-DBANKS="$(call setting,bank)"')
elf/$(name).elf: $(call objects,plain,$(START_SOURCES)) $(OBJ)/plain/diagnostics/$(name).o \
    $(OBJ)/plain/libcommon.a FORCE
	$$(call linked,$$(LINK_FLAGS),$$(DROP_UNUSED),$(LINK_INPUTS),$$(LINKER))
endef
$(foreach name,$(DIAGNOSTICS),$(eval $(diagnostic_rules)))

# Programs for the host can be asked for under any PLATFORM. One more make builds them all.
ifeq ($(PLATFORM),host)
testvectors: $(VECTORS)
else
HOST_GOALS := $(filter testvectors bin-host/%,$(MAKECMDGOALS))
$(HOST_GOALS): host-goals
	@:
host-goals:
	@$(MAKE) --no-print-directory PLATFORM=host $(HOST_GOALS) \
	    IMPLEMENTATION_PATH='$(FOLDERS)'
endif

# A scheme that is named like one of the other targets gets no target of its own.
RESERVED := all tests libs testvectors libclean clean describe $(JOBS)
define scheme_rules
.PHONY: $(scheme) $(scheme)-bin $(scheme)-hex
$(scheme): $($(scheme)_IMAGES)
$(scheme)-bin: $($(scheme)_IMAGES:elf/%.elf=bin/%.bin)
$(scheme)-hex: $($(scheme)_IMAGES:elf/%.elf=bin/%.hex)
endef
$(foreach scheme,$(filter-out $(RESERVED),$(SCHEMES)),$(eval $(scheme_rules)))

libclean:
	rm -f obj/lib*.a
# Results are in benchmarks/, and stay.
clean:
	rm -rf obj elf bin bin-host build
