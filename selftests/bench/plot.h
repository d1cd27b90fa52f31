/* SPDX-License-Identifier: MIT */
/* An SVG plot of the bytes that traces decode, with and without a profile. */
#ifndef PLOT_H
#define PLOT_H

#include "bench.h"

/* The bytes decoded after each line of a trace. */
struct plot_curve {
	size_t *bytes;
	size_t count;
};

struct plot_panel {
	const char *title;
	struct plot_curve before, after;
};

void plot_write(const char *path, const struct plot_panel *panels,
		size_t count);

#endif /* PLOT_H */
