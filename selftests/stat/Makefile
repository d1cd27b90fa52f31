# SPDX-License-Identifier: MIT
# Counting, and pmutab stat. The stand-in PMUs all point at software events.
PROGS := count
SCRIPTS := events.sh metrics.sh modes.sh smi.sh
TOOLS := touch_pages stands_alone
IMAGES := demo
demo_FROM := tree
demo_OPTIONS := --base $(HERE)/../../arch-json
