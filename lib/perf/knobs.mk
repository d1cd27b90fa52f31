# SPDX-License-Identifier: MIT
# The knobs of perf's build. convert.sh makes pmu-events/Build begin with this.

# An empty knob means its default too.
pmutab_arch := $(if $(filter 1,$(NO_JEVENTS)),none,$(or $(JEVENTS_ARCH),all))
pmutab_options := --arch=$(pmutab_arch)
ifneq ($(NO_JEVENTS),1)
pmutab_options += --model=$(or $(JEVENTS_MODEL),all)
endif
pmutab_options += --compress=$(or $(JEVENTS_COMPRESS),lz4)
pmutab_options += $(addprefix --profile=,$(JEVENTS_PROFILE))

# The rules of perf's scripts take no list of architectures. Have them all
# defined; Build depends on those that it needs.
override JEVENTS_ARCH := all

PYTHON ?= python3
