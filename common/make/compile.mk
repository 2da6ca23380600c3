# How any file is compiled, and the common code that every folder links.

# A folder's config.mk may add to CPPFLAGS and CFLAGS for elf/NAME_%.elf. Common code is shared by
# all folders, so it takes neither. Nor does the environment count: flags are stored with results.
CPPFLAGS :=
CFLAGS :=
LDFLAGS :=
MEASURED_CC ?= $(CC)
HARNESS_FLAGS ?= $(CODE_FLAGS)
IS_HARNESS = $(filter-out common/symmetric/%,$(filter common/%,$<))
COMPILE = $(if $(IS_HARNESS),$(CC) $(HARNESS_FLAGS),$(MEASURED_CC) $(CODE_FLAGS)) \
    -std=gnu99 -Wall -Wextra -Wshadow $(COMPILE_FLAGS) $(BOARD_FLAGS) \
    $(if $(filter common/%,$(filter-out common/harness/api.c common/harness/primitives/%,$<)),,$(OTHER_COMMON:%=-I%)) \
    -Icommon

# Objects come in variants, each in its own tree. The hashing image times the symmetric functions,
# and the secrets image records where crypto_declassify is used.
VARIANTS := plain hashing markers
hashing_FLAGS := -DPROFILE_HASHING
markers_FLAGS := -DPKM4_MARKERS=1
variant_of = $(if $(filter hashing,$1),hashing,$(if $(filter secrets,$1),markers,plain))

# Asked for once, and only if it is needed.
COMPILER = $(eval COMPILER := $$(shell $(MEASURED_CC) --version 2>/dev/null | head -n 1))$(COMPILER)

.PHONY: describe FORCE
describe:
	@printf '%s\n' '$(COMPILER)' '$(CODE_FLAGS)'

# Every rule always runs, and if-changed.sh decides from the contents whether there is work.
# $(call made,COMMAND,OTHER INPUTS,STAMP)
made = @QUIET=$(Q) STAMP='$3' sh common/make/if-changed.sh $@ '$(filter-out FORCE,$^) $2' $1
# $(call compiled,VARIANT,FLAGS,STAMP)
compiled = $(call made,$(COMPILE) $($1_FLAGS) $2 $(LANGUAGE) $(DEPENDENCIES) -c $< -o $@,, \
    $(COMPILER) $3 $(if $(filter %.c,$<),,$(ASSEMBLER_STAMP)))
DEPENDENCIES = -MMD -MF $@.d $(if $(filter %.c,$<),,$(ASSEMBLER_DEPENDENCIES))
# The assembler does not know a byte-order mark, but the preprocessor drops it.
LANGUAGE = $(if $(filter %.s,$<),$(shell od -An -N3 -tx1 $< | grep -q 'ef *bb *bf' && echo -x assembler-with-cpp))
archived = $(call made,$(AR) $(AR_FLAGS) $@ $(filter %.o,$^))
# $(call objects,VARIANT,SOURCES)
objects = $(2:%=$(OBJ)/$1/%.o)

SYMMETRIC := $(filter-out common/symmetric/keccak_%,$(wildcard common/symmetric/*.c))
COMMON := $(SYMMETRIC) $(wildcard common/hal/*.c) $(BOARD_SOURCES) $(PROCESSOR_SOURCES) \
    $(filter-out common/harness/api.c,$(wildcard common/harness/*.c))
KINDS := hashing $(basename $(notdir $(wildcard common/harness/programs/*.c)))

# Only the sources that a variant changes are compiled again for it.
hashing_CHANGES := $(SYMMETRIC)
markers_CHANGES := $(PROCESSOR_DIR)/call.c $(MARKED_SOURCES)

# The harness and the HAL are the same at every level: they are not what is measured.
UNMEASURED := -O2 -fno-lto
common_flags = $(if $(filter common/symmetric/%,$1),,$(UNMEASURED)) \
    $(if $(filter %/speed.c,$1),-DMUPQ_ITERATIONS=$(MUPQ_ITERATIONS))

# An m4small folder links the small hash functions at every level. Their objects lie below /small.
small = $(if $(filter m4small,$(notdir $(folder))),/small)
SMALL_FLAGS := $(if $(call on,$(DEBUG)),,-Os) -fdata-sections \
    $(if $(findstring PKM4_SMALL_HASHES,$(CODE_FLAGS)),,-DPKM4_SMALL_HASHES=1)
# $(call common_objects,VARIANT,/small OR NOTHING,SOURCES)
common_objects = $(foreach source,$3,$(call objects,$(if $(filter $(source),$($1_CHANGES)),$1,plain)$(if \
    $(filter common/symmetric/%,$(source)),$2),$(source)))

# OTHER_COMMON may name a directory with another checkout's common code, which is searched first.
common_libraries = $(if $(and $(OTHER_COMMON),$(wildcard $(OTHER_COMMON)/*.[csS])), \
    $(OBJ)/$1/$(OTHER_COMMON)/libcheckout.a) $(OBJ)/$1$(small)/libcommon.a

define common_rules
$(OBJ)/$(variant)/common/%.o: common/% FORCE
	$$(call compiled,$(variant),$$(call common_flags,$$<))

$(OBJ)/$(variant)/small/common/%.o: common/% FORCE
	$$(call compiled,$(variant),$(SMALL_FLAGS))

$(OBJ)/$(variant)/$(OTHER_COMMON)/%.o: $(OTHER_COMMON)/% FORCE
	$$(call compiled,$(variant),-w)

$(OBJ)/$(variant)/$(OTHER_COMMON)/libcheckout.a: FORCE \
    $(call objects,$(variant),$(if $(OTHER_COMMON),$(wildcard $(OTHER_COMMON)/*.[csS])))
	$$(archived)

$(OBJ)/$(variant)/libcommon.a: FORCE $(call common_objects,$(variant),,$(COMMON))
	$$(archived)
$(OBJ)/$(variant)/small/libcommon.a: FORCE $(call common_objects,$(variant),/small,$(COMMON))
	$$(archived)
endef
$(foreach variant,$(VARIANTS),$(eval $(common_rules)))
