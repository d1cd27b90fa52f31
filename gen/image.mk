# SPDX-License-Identifier: MIT
# The built-in image: which tables go in, and how. Included by ../Makefile.

DEFAULT_CODEC := $(if $(call on,$(NO_LZ4)),$(if \
	$(call on,$(NO_DENSE)),none,dense),lz4)

IMAGE := $(O)/pmutab.img
IMAGE_C := $(O)/builtin.c

PERF_TABLES := tools/perf/pmu-events/arch
override LINUX := $(or $(wildcard $(LINUX)),$(LINUX))
NO_TABLES := LINUX=$(LINUX) has no $(PERF_TABLES): name a kernel's full source

ifeq ($(LINUX),)
LINUX_TABLES :=
else ifneq ($(wildcard $(LINUX)/$(PERF_TABLES)/.),)
LINUX_TABLES := $(LINUX)/$(PERF_TABLES)
else ifneq ($(wildcard $(LINUX)/.),)
$(error $(NO_TABLES))
else ifeq ($(wildcard $(LINUX)),)
$(error LINUX=$(LINUX) does not exist: name a kernel tree or its tarball)
else
LINUX_TABLES := $(O)/tables/linux
$(O)/stamps/image: $(LINUX_TABLES)
$(O)/stamps/tarball: STAMP = ls -lLn $(LINUX)

$(LINUX_TABLES): $(O)/stamps/tarball
	$(call step,UNPACK)rm -rf $@ $@.new && mkdir $@.new
	$(Q)tar -xf $(LINUX) -C $@.new --wildcards '*$(PERF_TABLES)' || \
		{ echo $(call quote,$(NO_TABLES)) >&2; false; }
	$(Q)mv "$$(find $@.new -path '*/$(PERF_TABLES)' | head -n 1)" $@
	$(Q)rm -rf $@.new && touch $@
endif

IMAGE_TREES := $(strip $(LINUX_TABLES) $(TABLES))
IMAGE_ARGS := $(strip $(if $(call on,$(NO_JEVENTS)),--arch none, \
		--arch $(or $(JEVENTS_ARCH),all) \
		--model $(or $(JEVENTS_MODEL),all)) \
	--compress $(or $(JEVENTS_COMPRESS),$(DEFAULT_CODEC)) $(GENFLAGS) \
	$(if $(IMAGE_TREES),--base) arch-json $(IMAGE_TREES))

# The files that a generator's arguments name, by content: an unpacked or
# restored file may be older than the image.
stamp_inputs = $(call stamp_text,$(1)); $(call stamp_files,$(wildcard \
	$(filter-out -%,$(subst =, ,$(1)))) /dev/null)

$(O)/stamps/image: STAMP = $(call stamp_inputs,$(IMAGE_ARGS))

# One run writes both. A pattern rule is how make before 4.3 is told so.
$(O)/pmutab%img $(O)/builtin%c: $(GEN) $(O)/stamps/image
	$(call say,GEN,$(IMAGE))$(GEN) -o $(IMAGE) -o $(IMAGE_C) $(IMAGE_ARGS)

# The generator leaves its old output whole when it fails, and so must make.
.PRECIOUS: $(O)/pmutab%img $(O)/builtin%c
