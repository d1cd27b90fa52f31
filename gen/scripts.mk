# SPDX-License-Identifier: MIT
# The JSON files that a kernel's Python scripts write. image.mk has make read
# this after perf's pmu-events/Build, which lists those files in GEN_JSON and
# has their rules. ARCHES is "all", or the architectures that are wanted.

.DELETE_ON_ERROR:
.PHONY: run tell

# What those rules take from perf's build system.
rule_mkdir = @mkdir -p $(@D)
echo-cmd :=

wanted := $(if $(filter all,$(ARCHES)),$(GEN_JSON),$(filter $(foreach \
	arch,common $(ARCHES),$(OUTPUT)pmu-events/arch/$(arch)/%),$(GEN_JSON)))

run: $(wanted)

# A build of perf within the tree leaves the files there.
absent := $(filter-out $(wildcard $(wanted)),$(wanted))
caches := $(filter %/legacy-cache.json,$(absent))
models := $(sort $(dir $(filter-out $(caches),$(absent))))
additions := $(if $(caches),the cache events) \
	$(and $(caches),$(models),and) \
	$(if $(models),more metrics for $(words $(models)) of its CPU models)

tell:
	@$(if $(absent),echo "note: the kernel's Python scripts would add" \
		"$(strip $(additions)); PYTHON=python3 builds them in" >&2)
