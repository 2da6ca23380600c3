# Clang compiles and assembles what is measured. GCC still builds the harness, and links with newlib.

ifneq ($(call on,$(LTO)),)
$(error LTO does not work with TOOLCHAIN=clang, because GCC links the image)
endif

CLANG ?= clang
NEWLIB_HEADERS := $(dir $(filter %/newlib.h,$(shell echo | $(CC) -M -include newlib.h -x c -)))
MEASURED_CC := $(CLANG) --target=thumbv7em-none-eabi$(if $(filter hard,$(FLOAT_ABI)),hf) \
    -idirafter $(NEWLIB_HEADERS) -Qunused-arguments

# Of the user's flags, GCC takes only those that may change api.h.
HARNESS_FLAGS := $(OPT_FLAGS) $(CPU_FLAGS) -ffreestanding $(filter -D% -U% -I%,$(EXTRA_CFLAGS))
# These two are GCC's defaults for this processor.
CODE_FLAGS := -fshort-enums -fomit-frame-pointer $(CODE_FLAGS)

# Its assembler cannot list the files that it includes, so assembly is always built again.
ASSEMBLER_STAMP := $(shell date +%s; echo $$$$)
