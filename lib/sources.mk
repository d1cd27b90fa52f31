# SPDX-License-Identifier: MIT
# Which sources make what, as patterns from the top of the tree. make, Kbuild
# and perf include this file, and the amalgamation reads it. So keep to lines of
# "NAME := PATTERN..." and "NAME += PATTERN...", with no variable and no "\".

# The layers of the library. Each needs the core, and linux needs encode too.
pmutab_core := lib/core/*.c
pmutab_encode := lib/encode/*.c
pmutab_metric := lib/metric/*.c
pmutab_linux := lib/linux/*.c
# The plan of a meter needs metric.
pmutab_meter := lib/meter/*.c
# Its back end for Linux needs all of the layers above.
pmutab_meter_linux := lib/meter/linux/*.c
# Counters without an OS need nothing. The meter on them needs meter and encode.
pmutab_bare := lib/bare/*.c
pmutab_bare_meter := lib/bare/meter/*.c

# The pmutab command, which links the library besides.
pmutab_cli := lib/cli/*.c lib/cli/*/*.c lib/host/*.c

# pmutab-gen, and all that it takes from the library.
pmutab_generator := gen/*.c gen/*/*.c lib/host/*.c
pmutab_generator_lib := lib/core/*.c lib/linux/heap.c
pmutab_generator_lib += lib/encode/format.c lib/encode/grammar.c
pmutab_generator_lib += lib/encode/message.c lib/encode/word.c
pmutab_generator_lib += lib/metric/syntax.c lib/metric/real.c
