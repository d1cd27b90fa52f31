# SPDX-License-Identifier: MIT
# The harnesses and the runner themselves: a failure must show as one.
SCRIPTS := results.sh
TOOLS := sample
