# Finds the implementation folders, and gives each the rules for its objects, images and size.

# The paths that a shell pattern matches, without those that make could not take as plain text.
safe = $(shell for p in $1; do case $$p in (*[!A-Za-z0-9_./+-]*) ;; (*) [ ! -e "$$p" ] || echo "$$p";; esac; done)
parent = $(patsubst %/,%,$(dir $1))

FOLDERS := $(or $(IMPLEMENTATION_PATH:/=),$(call setting,folder))

# Each template below is expanded with these set: folder, its name, scheme and primitive, and
# variant or kind. $$ marks what is left for later, when a config.mk's flags apply.

# A new header can hide another, so the list of files is part of each stamp.
define folder_settings
$(name)_FILES := $(call safe,$(folder)/*)
$(name)_SOURCES := $$(filter %.c %.s %.S,$$($(name)_FILES))
$(name)_STAMP := $$(notdir $$(filter-out $$($(name)_SOURCES),$$($(name)_FILES)))
$(name)_NAMESPACE = $$(or $(MUPQ_NAMESPACE),$$(call namespace_of,$(folder),$(primitive)))
$(name)_FLAGS = -I$(folder) -DMUPQ_NAMESPACE=$$($(name)_NAMESPACE) \
    $$(filter-out $$(REFUSED_FLAGS),$$(CPPFLAGS) $$(CFLAGS))
-include $(folder)/config.mk mk/$(name).mk
endef
namespace_of = $(shell sed -n 's/.*\(PQCLEAN_[A-Z0-9_]*_\)$2_keypair.*/\1/p' $1/api.h 2>/dev/null | head -n 1)

# A file is compiled by the path of its link, so that its includes are looked for in this folder.
# The harness's two files that include api.h are compiled for each folder.
define object_rules
$(OBJ)/$(variant)/$(folder)/%.o: $(folder)/% FORCE
	$$(call compiled,$(variant),$$($(name)_FLAGS),$$($(name)_STAMP))
$(OBJ)/$(variant)/$(folder)/harness/api.o: common/harness/api.c FORCE
	$$(call compiled,$(variant),$$($(name)_FLAGS) $(UNMEASURED) -DPKM4_$(primitive),$$($(name)_STAMP))
$(OBJ)/$(variant)/$(folder)/harness/for-%.o: common/harness/primitives/$(primitive).c FORCE
	$$(call compiled,$(variant),$$($(name)_FLAGS) $(UNMEASURED) -DPKM4_$$* $(BUFFER_FLAGS),$$($(name)_STAMP))
endef
folder_objects = $(call objects,$(variant),$($(name)_SOURCES)) $(OBJ)/$(variant)/$(folder)/harness/api.o

# The library and call images keep every symbol, for Python to call. The call image needs no api.h.
# It also takes the WANTED functions from the libraries, and puts MISSING ones where a use faults.
define image_rule
$(call linked_as,$(name),$(kind)): $(call objects,plain,$(START_SOURCES)) \
    $(if $(filter call,$(kind)),$(call objects,plain,$($(name)_SOURCES)), \
        $(folder_objects) $(OBJ)/$(variant)/$(folder)/harness/for-$(kind).o) \
    $(call objects,$(variant),common/harness/programs/$(patsubst hashing,speed,$(kind)).c) \
    $(call common_libraries,$(variant)) FORCE
	$$(call linked,$$(LINK_FLAGS) $$($(kind)_LINK_FLAGS) $$(filter-out $$(REFUSED_FLAGS),$$(LDFLAGS)), \
	    $$(or $$($(kind)_KEEPS),$$(DROP_UNUSED)),$(LINK_INPUTS),$$(LINKER))
endef
linked_as ?= $(image)
library_KEEPS = $(call common_objects,plain,$(if $(filter %/small/libcommon.a,$^),/small),$(SYMMETRIC))
call_KEEPS := -Wl,--wrap=main $(WANTED:%=-Wl,--undefined=%) $(MISSING:%=-Wl,--defsym=%=$(or $(NOWHERE),__flash_end+1))
# $(call linked,FLAGS,MORE OBJECTS OR FLAGS,OTHER INPUTS,WRAPPER)
linked = $(call made,$4 $(CC) $(HARNESS_FLAGS) $1 $(filter %.o,$^) $2 \
    $(call libraries,$(filter %/libcheckout.a %/libcommon.a,$^)) -o $@,$3,$(COMPILER))

# The archive has the folder's own objects. The linked image has what the folder adds to a firmware:
# its live code, and what that calls in common/ and the C library.
define size_rules
$(OBJ)/lib$(name).a: $(call objects,plain,$($(name)_SOURCES)) FORCE
	$$(archived)
$(call image,$(name),linked): $(folder_objects) $(call common_libraries,plain) $(OBJ)/lib$(name).a FORCE
	$$(call linked,$$(BARE_FLAGS) $$(API_ONLY),,,$$(LINKER))
endef
# randombytes is the firmware's own, so any function that is there already stands in for it.
API_ONLY := -Wl,--gc-sections,--entry=call_keypair,--defsym=PQCLEAN_randombytes=call_keypair \
    $(foreach operation,encaps decaps derive sign verify,-Wl,--undefined=call_$(operation))

# $(call for_each_folder,VARIABLE) expands a variable once for each folder.
for_each_folder = $(foreach folder,$(FOLDERS),$(foreach name,$(subst /,_,$(folder)), \
    $(foreach scheme,$(notdir $(call parent,$(folder))), \
    $(foreach primitive,$(notdir $(call parent,$(call parent,$(folder)))),$($1)))))

folder_rules = $(eval $(folder_settings)) \
    $(foreach variant,$(VARIANTS),$(eval $(object_rules))) \
    $(foreach kind,$(KINDS),$(foreach variant,$(call variant_of,$(kind)),$(eval $(image_rule)))) \
    $(foreach variant,plain,$(eval $(size_rules)))
$(call for_each_folder,folder_rules)

bin/%.bin: elf/%.elf FORCE
	$(call made,$(OBJCOPY) -O binary $< $@)
bin/%.hex: elf/%.elf FORCE
	$(call made,$(OBJCOPY) -O ihex $< $@)
