# SPDX-License-Identifier: MIT
# The core, the encoder and an image, made by the kernel's build system.
# docs/porting.md has the commands, in a kernel tree and outside one.

ifneq ($(KBUILD_EXTMOD),)
CONFIG_PMUTAB := m
endif

# Given on make's command line, each of these overrides the configuration.
PMUTAB_ARCH ?= $(or $(CONFIG_PMUTAB_ARCH),$(pmutab_own_arch),none)
PMUTAB_MODEL ?= $(or $(CONFIG_PMUTAB_MODEL),all)
PMUTAB_COMPRESS ?= $(if $(CONFIG_PMUTAB_DENSE),dense,lz4)
PMUTAB_TABLES ?= $(if $(CONFIG_PMUTAB_PERF_TABLES), \
	$(srctree)/tools/perf/pmu-events/arch)
PMUTAB_GENFLAGS ?= $(if $(CONFIG_PMUTAB_NO_TEXT),--no-text)

include $(src)/lib/sources.mk

pmutab_objects := $(patsubst $(src)/%.c,%.o,$(sort \
	$(wildcard $(addprefix $(src)/,$(pmutab_core) $(pmutab_encode))))) \
	lib/builtin.o builtin.o

obj-$(CONFIG_PMUTAB) += pmutab.o
pmutab-y := $(pmutab_objects) lib/kbuild/module.o

# The image's codec is the only one that the module needs.
ccflags-y := -I$(src)/include -I$(obj) \
	$(if $(filter lz4,$(PMUTAB_COMPRESS)),,-DPMUTAB_WITH_LZ4=0) \
	$(if $(filter none lz4,$(PMUTAB_COMPRESS)),-DPMUTAB_WITH_DENSE=0)

targets += pmutab-gen.c builtin.c exports.h

# One source file, or the generator's objects of lib/ would land on the
# module's.
hostprogs := pmutab-gen

quiet_cmd_amalgamate = GEN     $@
      cmd_amalgamate = $(CONFIG_SHELL) $< $(src) $(@F) >$@

$(obj)/pmutab-gen.c: $(src)/lib/dist/amalgamate.sh $(src)/lib/sources.mk \
		$(wildcard $(addprefix $(src)/,include/*.h gen/*.[ch] \
			gen/*/*.[ch] lib/*/*.[ch])) FORCE
	$(call if_changed,amalgamate)

pmutab_trees := $(if $(strip $(PMUTAB_TABLES)),--base) $(src)/arch-json \
	$(PMUTAB_TABLES)

# The kernel's architecture, if there are tables for it.
pmutab_own_arch = $(if $(wildcard $(pmutab_trees:%=%/$(SRCARCH))),$(SRCARCH))

# Not $<, from which make drops the "./" of an external module.
quiet_cmd_image = GEN     $@
      cmd_image = $(obj)/pmutab-gen -o $@ \
	--arch $(PMUTAB_ARCH) --model $(PMUTAB_MODEL) \
	--compress $(PMUTAB_COMPRESS) $(PMUTAB_GENFLAGS) $(pmutab_trees)

# The folders too, for their times tell when a file was removed.
$(obj)/builtin.c: $(obj)/pmutab-gen \
		$(shell find -L $(filter-out --%,$(pmutab_trees))) FORCE
	$(call if_changed,image)

# Every public symbol is exported. The internal ones begin with pmutab__.
quiet_cmd_exports = GEN     $@
      cmd_exports = $(NM) -g --defined-only $(real-prereqs) | \
	sed -n 's/.* \(pmutab_[a-z][a-z0-9_]*\)$$/EXPORT_SYMBOL(\1);/p' >$@

$(obj)/exports.h: $(addprefix $(obj)/,$(pmutab_objects)) FORCE
	$(call if_changed,exports)

$(obj)/lib/kbuild/module.o: $(obj)/exports.h
