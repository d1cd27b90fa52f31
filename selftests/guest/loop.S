/* SPDX-License-Identifier: MIT */
/* A program with no libc, which runs 2,000,005 instructions from exec to exit. */
	.globl	_start
_start:
	movz	x0, #(1000000 >> 16), lsl #16
	movk	x0, #(1000000 & 0xffff)
1:	subs	x0, x0, #1
	b.ne	1b
	mov	x0, #0
	mov	x8, #93			/* exit */
	svc	#0
