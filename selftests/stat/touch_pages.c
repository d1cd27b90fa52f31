// SPDX-License-Identifier: MIT
/* A child with a known number of page faults: touch_pages COUNT. */
#include "pages.h"

int main(int argc, char **argv)
{
	return argc == 2 && touch_pages(strtoul(argv[1], NULL, 10)) ? 0 : 1;
}
