// SPDX-License-Identifier: MIT
/* An SVG plot of the bytes that traces decode, with and without a profile. */
#include "plot.h"

/* A panel, and the edges of the area within its axes. */
#define PANEL_WIDTH 440
#define PANEL_HEIGHT 300
#define LEFT 62
#define RIGHT 410
#define TOP 44
#define BOTTOM 250

struct axis {
	size_t step, end;
};

/* At most six steps of 1, 2 or 5 times a power of ten. */
static struct axis axis_for(size_t most)
{
	static const size_t factors[] = { 1, 2, 5 };
	size_t step = 1, power = 1;

	for (size_t i = 0; 6 * step < most; i++) {
		step = power * factors[i % 3];
		power *= i % 3 == 2 ? 10 : 1;
	}
	return (struct axis){ step, (most / step + 1) * step };
}

static double place(size_t value, struct axis axis, int from, int to)
{
	return from + (to - from) * (double)value / (double)axis.end;
}

static void draw_axes(FILE *out, struct axis x, struct axis y)
{
	for (size_t value = 0; value <= y.end; value += y.step) {
		double at = place(value, y, BOTTOM, TOP);

		fprintf(out, "<path d='M%d %.1fH%d' stroke='%s'/>\n", LEFT, at,
			RIGHT, value ? "#e4e4e4" : "#666");
		fprintf(out,
			"<text x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
			LEFT - 6, at + 4, (double)value / 1000);
	}
	for (size_t value = 0; value <= x.end; value += x.step)
		fprintf(out, "<text x='%.1f' y='%d'>%zu</text>\n",
			place(value, x, LEFT, RIGHT), BOTTOM + 16, value);
	fprintf(out, "<text x='%d' y='%d'>records used so far</text>\n",
		(LEFT + RIGHT) / 2, BOTTOM + 36);
	fprintf(out,
		"<text transform='translate(20 %d) rotate(-90)'>kB decoded</text>\n",
		(TOP + BOTTOM) / 2);
}

static void draw_curve(FILE *out, const struct plot_curve *curve, struct axis x,
		       struct axis y, const char *colour, const char *label)
{
	double end = place(curve->count, x, LEFT, RIGHT);
	size_t bytes = 0;

	fprintf(out, "<path fill='none' stroke='%s' stroke-width='2' d='M%d %d",
		colour, LEFT, BOTTOM);
	for (size_t i = 0; i < curve->count; i++) {
		if (curve->bytes[i] == bytes)
			continue;
		bytes = curve->bytes[i];
		fprintf(out, "H%.1fV%.1f", place(i, x, LEFT, RIGHT),
			place(bytes, y, BOTTOM, TOP));
	}
	fprintf(out, "H%.1f'/>\n", end);
	fprintf(out,
		"<text x='%.1f' y='%.1f' text-anchor='end' fill='%s'>%s: %.1f kB</text>\n",
		end, place(bytes, y, BOTTOM, TOP) - 6, colour, label,
		(double)bytes / 1000);
}

static void draw_panel(FILE *out, const struct plot_panel *panel)
{
	size_t before = panel->before.bytes[panel->before.count - 1];
	size_t after = panel->after.bytes[panel->after.count - 1];
	struct axis x = axis_for(panel->before.count);
	struct axis y = axis_for(before > after ? before : after);

	fprintf(out, "<text x='%d' y='20' font-weight='bold'>%s</text>\n",
		(LEFT + RIGHT) / 2, panel->title);
	draw_axes(out, x, y);
	draw_curve(out, &panel->before, x, y, "#b4500a", "no profile");
	draw_curve(out, &panel->after, x, y, "#1660a8", "with its profile");
}

void plot_write(const char *path, const struct plot_panel *panels, size_t count)
{
	FILE *out = fopen(path, "w");

	if (!out)
		bench_die("%s cannot be written", path);
	fprintf(out,
		"<svg xmlns='http://www.w3.org/2000/svg' width='%zu' height='%d' "
		"font-family='sans-serif' font-size='12' fill='#333' text-anchor='middle'>\n"
		"<title>Bytes decoded over the course of a trace</title>\n"
		"<rect width='100%%' height='100%%' fill='white'/>\n",
		count * PANEL_WIDTH, PANEL_HEIGHT);
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "<g transform='translate(%zu)'>\n",
			i * PANEL_WIDTH);
		draw_panel(out, &panels[i]);
		fputs("</g>\n", out);
	}
	fputs("</svg>\n", out);
	if (fclose(out))
		bench_die("%s cannot be written", path);
}
