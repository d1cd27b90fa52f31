# SPDX-License-Identifier: MIT
# pmutab-gen, which runs on the build machine. Included by ../Makefile.

GEN := $(O)/pmutab-gen
GEN_SRCS := $(call sources,generator)
GEN_LIB_SRCS := $(call sources,generator_lib)

ifneq ($(HOSTGEN),)
$(O)/stamps/hostgen: STAMP = cksum <$(HOSTGEN)

$(GEN): $(O)/stamps/hostgen
	$(call step,COPY)rm -f $@ && cp $(HOSTGEN) $@
else
$(GEN): $(call host_objects,$(GEN_SRCS) $(GEN_LIB_SRCS)) \
		$(O)/stamps/hostcc $(O)/stamps/sources
	$(call step,HOSTLD)$(HOSTCC) $(ALL_HOSTCFLAGS) $(HOSTLDFLAGS) -o $@ \
		$(filter %.o,$^)
endif

# All of it but main(), built for the target, for tests to link.
GEN_LIB := $(O)/obj/libgen.a

$(GEN_LIB): $(call objects,$(filter-out gen/main.c,$(GEN_SRCS))) \
		$(O)/stamps/sources
	$(archive)
