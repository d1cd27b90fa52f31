# SPDX-License-Identifier: MIT
# The entry point of the build. docs/building.md describes targets and knobs.

MAKEFLAGS += -r --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all clean FORCE
all:

O := build
override O := $(patsubst %/,%,$(O))
ifneq ($(words $(O)),1)
$(error O must name one folder, with no space in its path)
endif
ifeq ($(realpath $(O)),$(realpath .))
$(error O must not be the source folder, whose selftests/ it would share)
endif

hash := \#

include lib/dist/knobs.mk
include lib/sources.mk
include lib/toolchain.mk
include gen/Makefile
include gen/image.mk
include lib/Makefile
include lib/dist/Makefile

# The product builds without selftests/, which a vendor may leave behind.
ifneq ($(filter-out all clean install install-files amalgamation,$(MAKECMDGOALS)),)
-include selftests/Makefile
endif

all: $(LIB) $(GEN) $(IMAGE) $(if $(HOSTED),$(CLI))

# By name, because O may be a folder that holds other things too.
clean:
	$(call say,CLEAN,$(O))rm -rf $(addprefix $(O)/,$(OUTPUTS))
	$(Q)rmdir $(O) 2>/dev/null || :

OUTPUTS := obj host stamps selftests tables pmutab pmutab-gen pmutab.img \
	builtin.c libpmutab.a dist amalgamation knobs.mk

-include $(shell find $(O)/obj $(O)/host -name '*.d' 2>/dev/null)
