# SPDX-License-Identifier: MIT
PROGS := stored pins
SCRIPTS := dump.sh names.sh port.sh
