# SPDX-License-Identifier: MIT
# The metric language, sets of metrics, and "pmutab eval" and "show METRIC".
BARE_PROGS := language
PROGS := numbers rewrite sets workspace compiles
SOURCES := fixture.c
SCRIPTS := eval.sh counts.sh events.sh show.sh limits.sh perf.sh expected.sh \
	example.sh hybrid.sh intervals.sh recordings.sh
TOOLS := record
USES := gen math
IMAGES := acme
acme_FROM := tree
acme_OPTIONS := --strict --block-size 256
