# SPDX-License-Identifier: MIT
# "make lint": the formatter, the linters and the compiler's warnings. Each
# file is a target of its own, so -j and -k work.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
SHELLCHECK ?= shellcheck
SPARSE ?= sparse

ifneq ($(filter lint,$(MAKECMDGOALS)),)
LINT_FILES := $(wildcard .ci/run) $(shell find include lib gen selftests docs \
	-name '*.[ch]' -o -name '*.sh' | LC_ALL=C sort)
endif

# These compile only within perf, in the kernel or for another CPU, and the
# tests that build them there allow no warning.
lint_foreign := lib/perf/% selftests/perf/walker.c lib/kbuild/% \
	selftests/cross/%
lint_c := $(filter-out $(lint_foreign),$(filter %.c,$(LINT_FILES)))
lint_sh := $(filter %.sh .ci/run,$(LINT_FILES))
lint_layout := $(filter %.c %.h,$(LINT_FILES))

LINT_CFLAGS = $(BASE_CFLAGS) -Werror -Wshadow -Wvla -Wstrict-prototypes \
	-I$(O)/$(dir $*) $(lz4_CFLAGS) $(zstd_CFLAGS) $(pfm_CFLAGS) \
	$(OWN_CFLAGS)
# A bound on the paths that the analyzer follows through each function.
lint_depth := -Xclang -analyzer-config -Xclang max-nodes=20000

.PHONY: lint lint-layout lint-shell $(lint_c:%=lint/%)
lint: lint-layout lint-shell $(lint_c:%=lint/%)

lint-layout:
	$(if $(lint_layout),$(call say,FORMAT,'C files') \
		$(CLANG_FORMAT) --dry-run -Werror $(lint_layout))

lint-shell:
	$(if $(lint_sh),$(call say,LINT,scripts)$(SHELLCHECK) $(lint_sh))

$(filter lint/selftests/%,$(lint_c:%=lint/%)): \
	$(filter $(addprefix $(O)/,$(addsuffix %,$(dir $(lint_c)))),$(TEST_IMAGES))

# clang-tidy counts aloud what it passed over in system headers.
$(lint_c:%=lint/%): lint/%:
	$(call say,LINT,$*)$(CC) $(LINT_CFLAGS) -O2 -S -o /dev/null $*
	$(Q)found=$$($(CLANG_TIDY) --quiet $* -- $(LINT_CFLAGS) $(lint_depth) \
		2>&1) || { printf '%s\n' "$$found" >&2; false; }
	$(if $(filter lib/% gen/%,$*),$(Q)$(SPARSE) -Wsparse-error \
		$(filter -I% -D% -std=%,$(LINT_CFLAGS)) $*)
