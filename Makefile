# The only place that knows how firmware is compiled. Targets and variables are pqm4's:
#
#   make setup | bench | check | generate | figures
#   make PLATFORM=stm32f4discovery elf/crypto_kem_sikep434_m4_speed.elf
#
# docs/commands.md lists the rest.

PLATFORM ?= stm32f4discovery
CROSS_PREFIX ?= arm-none-eabi
AIO ?= 1
MUPQ_ITERATIONS ?= 1
STACK ?= sram1
Q ?= @

MAKEFLAGS += --no-builtin-rules
.SUFFIXES:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

# ---- Jobs for people

PYTHON := .venv/bin/python

.PHONY: setup bench check lint generate figures
setup:
	$(Q)sh .ci/setup.sh
bench: setup
	$(Q)$(PYTHON) benchmarks.py -p virtual --tuned -i auto
check: setup
	$(Q)$(PYTHON) -m pytest -n auto --dist worksteal $(if $(call on,$(FULL)),--full)
lint: setup
	$(Q).venv/bin/ruff check
	$(Q).venv/bin/ruff format --check
	$(Q).venv/bin/mypy
	$(Q)find common sim families crypto_* mupq tests docs -type f -name '*.[ch]' -print0 | \
	    xargs -0 .venv/bin/clang-format --dry-run --Werror
generate: setup
	$(Q)$(PYTHON) -m asmgen
figures: setup
	$(Q)$(PYTHON) -m mupq.figures

# ---- Flags

BOARD := $(patsubst virtual,stm32f4discovery,$(PLATFORM))
ifeq ($(BOARD),stm32f4discovery)
BOARD_DEFINES := -DSTM32F4 -DSTM32F4CCM -DSTM32F407VG
BOARD_SOURCE := common/hal/$(if $(OPENCM3_DIR),opencm3,stm32f4).c
OPENCM3_LIBRARY := $(if $(OPENCM3_DIR),$(OPENCM3_DIR)/lib/libopencm3_stm32f4.a)
else ifeq ($(BOARD),mps2-an386)
BOARD_DEFINES := -DMPS2_AN386
BOARD_SOURCE := common/hal/mps2.c
else
$(error PLATFORM=$(PLATFORM) is not supported yet: use stm32f4discovery, virtual or mps2-an386)
endif
ifeq ($(filter $(STACK),sram1 sram2 ccm),)
$(error STACK must be sram1, sram2 or ccm)
endif

CC := $(CROSS_PREFIX)-gcc
AR := $(CROSS_PREFIX)-gcc-ar
OBJCOPY := $(CROSS_PREFIX)-objcopy
HOST_CC ?= cc

on = $(filter-out 0,$1)
CPU_FLAGS := -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
OPT_FLAGS := $(if $(call on,$(DEBUG)),-O0,$(if $(call on,$(OPT_SIZE)),-Os,-O3))
OPT_FLAGS += $(if $(call on,$(LTO)),-flto)
# pqm4's all-in-one build differs from its other one by this flag, which changes the cycles.
CODE_FLAGS := $(strip $(OPT_FLAGS) $(CPU_FLAGS) $(if $(call on,$(AIO)),-ffreestanding) $(EXTRA_CFLAGS))
WARNINGS := -Wall -Wextra -Wshadow

# A folder's config.mk may add to CPPFLAGS and CFLAGS for elf/NAME_%.elf. Common code is shared by
# all folders, so it takes neither. Nor does the environment count: flags are stored with results.
CPPFLAGS :=
CFLAGS :=
LDFLAGS :=
TARGET_FLAGS := $(CODE_FLAGS) -std=gnu99 $(WARNINGS) -g3 -fno-common -ffunction-sections \
    $(if $(call on,$(LTO)),-ffat-lto-objects) -DPQM4 -DMUPQ $(BOARD_DEFINES) -Icommon
HOST_FLAGS := -O2 -std=gnu99 $(WARNINGS) -g -Icommon $(EXTRA_HOST_CFLAGS)
LINK_FLAGS := $(CODE_FLAGS) -g3 -nostartfiles --specs=nosys.specs -T common/hal/$(BOARD).ld \
    -Wl,--defsym=__stack_in_$(STACK)=1

# Objects come in variants, each in its own tree under obj/.
VARIANTS := plain hashing markers host
plain_COMPILE := $(CC) $(TARGET_FLAGS)
hashing_COMPILE := $(plain_COMPILE) -DPROFILE_HASHING
markers_COMPILE := $(plain_COMPILE) -DPKM4_MARKERS=1
host_COMPILE := $(HOST_CC) $(HOST_FLAGS)
variant_of = $(if $(filter hashing,$1),hashing,$(if $(filter secrets,$1),markers,plain))

COMPILER = $(eval COMPILER := $$(shell $(CC) --version 2>/dev/null | head -n 1))$(COMPILER)
HOST_COMPILER = $(eval HOST_COMPILER := $$(shell $(HOST_CC) --version | head -n 1))$(HOST_COMPILER)

.PHONY: describe FORCE
describe:
	@printf '%s\n' '$(COMPILER)' '$(CODE_FLAGS)'

# Every rule always runs, and if-changed.sh decides from the contents whether there is work.
# $(call made,COMMAND,OTHER INPUTS,STAMP)
made = @QUIET=$(Q) STAMP='$3' sh common/if-changed.sh $@ '$(filter-out FORCE,$^) $2' $1
compiled = $(call made,$($1_COMPILE) $2 -MMD -MF $@.d $(if $(filter %.c,$<),,$(AS_DEPENDS)) -c $< -o $@,, \
    $(if $(filter host,$1),$(HOST_COMPILER),$(COMPILER)) $3)
AS_DEPENDS = -Wa,-MD,$@.as.d

# ---- Common code

SYMMETRIC := $(filter-out common/symmetric/keccak_%,$(wildcard common/symmetric/*.c))
SHARED := $(SYMMETRIC) $(addprefix common/hal/,serial.c surf.c randombytes.c) \
    $(addprefix common/harness/,buffers.c call.c drbg.c job.c report.c)
TARGET_COMMON := $(SHARED) $(BOARD_SOURCE) common/hal/cycles.c common/hal/memory.c \
    common/harness/call_m4.c common/harness/trampoline.S \
    common/symmetric/keccak_bytes.c common/symmetric/keccak_m4.S
HOST_COMMON := $(SHARED) common/hal/host.c common/harness/call_host.c common/symmetric/keccak_portable.c
START := obj/plain/common/hal/startup.c.o obj/plain/common/hal/newlib.c.o
KINDS := hashing $(basename $(notdir $(wildcard common/harness/programs/*.c)))

# Only the sources that a variant changes are compiled again for it.
plain_COMMON := $(TARGET_COMMON:%=obj/plain/%.o)
hashing_COMMON := $(filter-out $(SYMMETRIC:%=obj/plain/%.o),$(plain_COMMON)) $(SYMMETRIC:%=obj/hashing/%.o)
markers_COMMON := $(plain_COMMON:obj/plain/common/harness/call_m4.c.o=obj/markers/common/harness/call_m4.c.o)
host_COMMON := $(HOST_COMMON:%=obj/host/%.o)

# The harness and the HAL are the same at every level: they are not what is measured.
UNMEASURED := -O2 -fno-lto
common_flags = $(if $(filter common/symmetric/%,$1),,$(UNMEASURED)) \
    $(if $(filter %/speed.c,$1),-DMUPQ_ITERATIONS=$(MUPQ_ITERATIONS)) \
    $(if $(filter %/opencm3.c,$1),-isystem $(OPENCM3_DIR)/include)

define variant_rules
obj/$1/common/%.o: common/% FORCE
	$$(call compiled,$1,$$(call common_flags,$$<))
obj/$1/libcommon.a: $$($1_COMMON) FORCE
	$$(call made,$(if $(filter host,$1),ar,$(AR)) rcsD $$@ $$(filter %.o,$$^))
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))

# ---- Folders

# The paths that a shell pattern matches, without those that make could not take as plain text.
safe = $(shell for p in $1; do case $$p in (*[!A-Za-z0-9_./+-]*) ;; (*) [ ! -e "$$p" ] || echo "$$p";; esac; done)

ROOTS := $(foreach top,./ mupq/ mupq/pqclean/,$(addprefix $(top:./=),crypto_kem crypto_dh crypto_sign))
OTHER_PROCESSORS := %/avx %/avx2 %/aesni %/sse %/vec %/aarch64
FOLDERS := $(or $(IMPLEMENTATION_PATH:/=),$(filter-out $(OTHER_PROCESSORS),$(patsubst %/,%,$(call safe,$(ROOTS:=/*/*/)))))

parent = $(patsubst %/,%,$(dir $1))
program = obj/$1/common/harness/programs/$(patsubst hashing,speed,$2).c.o
DROP_UNUSED := -Wl,--gc-sections
LIBRARIES = -Wl,--start-group $1 $(OPENCM3_LIBRARY) -lc -lm -lgcc -Wl,--end-group
SCRIPTS := common/hal/$(BOARD).ld common/hal/sections.ld $(OPENCM3_LIBRARY)

# $1 is the folder, $2 its NAME and $3 its primitive. A file is compiled by the path of its link,
# so that its includes are looked for in this folder. A new header can hide another, so the list of
# files is part of each stamp.
define folder_rules
$2_FILES := $(call safe,$1/*)
$2_SOURCES := $$(filter %.c %.s %.S,$$($2_FILES))
$2_NAMESPACE = $$(or $(MUPQ_NAMESPACE),$$(shell sed -n 's/.*\(PQCLEAN_[A-Z0-9_]*_\)$3_keypair.*/\1/p' $1/api.h 2>/dev/null | head -n 1))
$2_FLAGS = -I$1 -DMUPQ_NAMESPACE=$$($2_NAMESPACE) $$(CPPFLAGS) $$(CFLAGS)
$2_STAMP := $$(notdir $$(filter-out $$($2_SOURCES),$$($2_FILES)))
-include $1/config.mk mk/$2.mk

$(foreach variant,$(VARIANTS),
obj/$(variant)/$1/%.o: $1/% FORCE
	$$(call compiled,$(variant),$$($2_FLAGS),$$($2_STAMP))
obj/$(variant)/$1/harness/api.o: common/harness/api.c FORCE
	$$(call compiled,$(variant),$$($2_FLAGS) $(UNMEASURED) -DPKM4_$3,$$($2_STAMP))
obj/$(variant)/$1/harness/for-%.o: common/harness/primitives/$3.c FORCE
	$$(call compiled,$(variant),$$($2_FLAGS) $(UNMEASURED) -DPKM4_$$*,$$($2_STAMP))
)
$2_objects = $$($2_SOURCES:%=obj/$$1/%.o) obj/$$1/$1/harness/api.o
$2_image = $$(call $2_objects,$$1) obj/$$1/$1/harness/for-$$2.o $$(call program,$$1,$$2) obj/$$1/libcommon.a

obj/lib$2.a: $$($2_SOURCES:%=obj/plain/%.o) FORCE
	$$(call made,$(AR) rcsD $$@ $$(filter %.o,$$^))

$(KINDS:%=elf/$2_%.elf): elf/$2_%.elf: $(START) $$$$(call $2_image,$$$$(call variant_of,$$$$*),$$$$*) FORCE
	$$(call made,$(CC) $$(LINK_FLAGS) $$(LDFLAGS) $$(filter %.o,$$^) $$(if $$(filter library,$$*), \
	    $(SYMMETRIC:%=obj/plain/%.o),$$(DROP_UNUSED)) $$(call LIBRARIES,$$(filter %.a,$$^)) -o $$@,$(SCRIPTS),$$(COMPILER))

# What the folder adds to a firmware: its live code, and what that calls in common/ and the C library.
elf/$2_linked.elf: $$(call $2_objects,plain) obj/plain/libcommon.a obj/lib$2.a FORCE
	$$(call made,$(CC) $$(CODE_FLAGS) -nostartfiles --specs=nosys.specs $$(LINKED_ONLY) \
	    $$(filter %.o,$$^) $$(call LIBRARIES,obj/plain/libcommon.a) -o $$@,,$$(COMPILER))

$(KINDS:%=bin-host/$2_%): bin-host/$2_%: $$$$(call $2_image,host,$$$$*) FORCE
	$$(call made,$$(host_COMPILE) $$(filter-out FORCE,$$^) -lm -o $$@,,$$(HOST_COMPILER))

$4_ELFS += $(foreach kind,test speed hashing stack testvectors,elf/$2_$(kind).elf)
SCHEMES += $4
LIBS += obj/lib$2.a
HOST_VECTORS += $(if $(filter clean ref opt opt-ct,$(notdir $1)),bin-host/$2_testvectors)
endef
LINKED_ONLY := -Wl,--gc-sections,--entry=call_keypair,--defsym=PQCLEAN_randombytes=0 \
    $(foreach name,encaps decaps derive sign verify,-Wl,--undefined=call_$(name))

$(foreach folder,$(FOLDERS),$(eval $(call folder_rules,$(folder),$(subst /,_,$(folder)),$(notdir \
    $(call parent,$(call parent,$(folder)))),$(notdir $(call parent,$(folder))))))

bin/%.bin: elf/%.elf FORCE
	$(call made,$(OBJCOPY) -O binary $< $@)
bin/%.hex: elf/%.elf FORCE
	$(call made,$(OBJCOPY) -O ihex $< $@)

# ---- pqm4's collective targets

SCHEMES := $(sort $(SCHEMES))
ELFS := $(foreach scheme,$(SCHEMES),$($(scheme)_ELFS))
.PHONY: all tests tests-bin tests-hex libs testvectors libclean clean
all: tests tests-bin libs
tests: $(ELFS)
tests-bin: $(ELFS:elf/%.elf=bin/%.bin)
tests-hex: $(ELFS:elf/%.elf=bin/%.hex)
libs: $(LIBS)
testvectors: $(HOST_VECTORS)

# A scheme that is named like one of the targets above gets no target of its own.
RESERVED := all tests libs testvectors libclean clean setup bench check lint generate figures describe
define scheme_rules
.PHONY: $1 $1-bin $1-hex
$1: $($1_ELFS)
$1-bin: $($1_ELFS:elf/%.elf=bin/%.bin)
$1-hex: $($1_ELFS:elf/%.elf=bin/%.hex)
endef
$(foreach scheme,$(filter-out $(RESERVED),$(SCHEMES)),$(eval $(call scheme_rules,$(scheme))))

libclean:
	rm -f obj/lib*.a
# Results are in benchmarks/, and stay.
clean:
	rm -rf obj elf bin bin-host build
