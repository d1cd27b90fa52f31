// SPDX-License-Identifier: MIT
/*
 * All that a test needs on qemu's bare boards: start-up code, the harness's
 * hooks over semihosting, and the four memory functions.
 */
#include "../harness.h"

#define SEMIHOST_WRITE0 0x04
#define SEMIHOST_EXIT_EXTENDED 0x20
#define SEMIHOST_APPLICATION_EXIT 0x20026

extern char board_data[], board_data_end[], board_data_load[];

int main(void);
void board_reset(void);
void board_fault(void);
void board_semihost(uintptr_t call, const void *argument);

#if defined(__arm__) && __ARM_ARCH_PROFILE != 'M'
__asm__(".pushsection .board_start, \"ax\"\n"
	".global board_entry\n"
	"board_entry:\n"
	"	b 1f\n"
	"	.rept 7\n"
	"	b 2f\n"
	"	.endr\n"
	"1:	adr r0, board_entry\n"
	"	mcr p15, 0, r0, c12, c0, 0\n" /* VBAR */
	"	ldr sp, =board_stack\n"
	"	b board_reset\n"
	"2:	ldr sp, =board_stack\n"
	"	b board_fault\n"
	"board_semihost:\n"
	"	push {lr}\n"
	"	svc 0x123456\n"
	"	pop {pc}\n"
	".popsection");
#elif defined(__arm__)
__asm__(".pushsection .board_start, \"ax\"\n"
	".global board_entry\n"
	".thumb_set board_entry, board_reset\n"
	"	.word board_stack, board_reset, board_fault, board_fault\n"
	".thumb_func\n"
	"board_semihost:\n"
	"	bkpt 0xab\n"
	"	bx lr\n"
	".popsection");
#elif defined(__aarch64__)
__asm__(".pushsection .board_start, \"ax\"\n"
	".global board_entry\n"
	"board_entry:\n"
	"	mov x0, 3 << 20\n" /* CPACR_EL1.FPEN, for metrics */
	"	msr cpacr_el1, x0\n"
	"	adr x0, 1f\n"
	"	msr vbar_el1, x0\n"
	"	ldr x0, =board_stack\n"
	"	mov sp, x0\n"
	"	b board_reset\n"
	"board_semihost:\n"
	"	hlt 0xf000\n"
	"	ret\n"
	".balign 2048\n"
	"1:	.skip 0x200\n"
	"	b board_fault\n"
	".popsection");
#elif defined(__riscv)
__asm__(".pushsection .board_start, \"ax\"\n"
	".option push\n"
	".option norvc\n"
	".global board_entry\n"
	"board_entry:\n"
	"	la t0, 1f\n"
	"	csrw mtvec, t0\n"
	"	la sp, board_stack\n"
	"	tail board_reset\n"
	"1:	tail board_fault\n"
	"board_semihost:\n"
	"	slli zero, zero, 0x1f\n"
	"	ebreak\n"
	"	srai zero, zero, 7\n"
	"	ret\n"
	".option pop\n"
	".popsection");
#else
#error "no start-up code for this architecture"
#endif

static void board_exit(int status)
{
	const uintptr_t block[] = { SEMIHOST_APPLICATION_EXIT, status };

	board_semihost(SEMIHOST_EXIT_EXTENDED, block);
}

void board_reset(void)
{
	memcpy(board_data, board_data_load, board_data_end - board_data);
	board_exit(main());
}

void board_fault(void)
{
	test_write("# the CPU took a fault\n");
	board_exit(3);
}

void test_write(const char *text)
{
	board_semihost(SEMIHOST_WRITE0, text);
}

const char *test_env(const char *name)
{
	(void)name;
	return NULL;
}

#ifdef BOARD_IMAGE
extern const char board_image[], board_image_end[];

__asm__(".pushsection .rodata.board_image, \"a\"\n"
	"board_image: .incbin \"" BOARD_IMAGE "\"\n"
	"board_image_end:\n"
	".popsection");

const void *test_reference_image(size_t *size)
{
	*size = board_image_end - board_image;
	return board_image;
}
#else
const void *test_reference_image(size_t *size)
{
	*size = 0;
	return NULL;
}
#endif

#if defined(PMUTAB_CAS_HOOK) && defined(__arm__)
/* With one core, masking interrupts is enough. */
bool PMUTAB_CAS_HOOK(volatile uintptr_t *word, uintptr_t expected,
		     uintptr_t desired)
{
	uint32_t mask;
	bool same;

	__asm__ volatile("mrs %0, primask; cpsid i" : "=r"(mask) : : "memory");
	same = *word == expected;
	if (same)
		*word = desired;
	__asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
	return same;
}
#endif

void *memmove(void *dst, const void *src, size_t size)
{
	const uint8_t *from = src;
	uint8_t *to = dst;

	if ((uintptr_t)to - (uintptr_t)from >= size)
		while (size--)
			*to++ = *from++;
	else
		while (size--)
			to[size] = from[size];
	return dst;
}

void *memcpy(void *dst, const void *src, size_t size)
{
	return memmove(dst, src, size);
}

void *memset(void *dst, int byte, size_t size)
{
	while (size--)
		((uint8_t *)dst)[size] = (uint8_t)byte;
	return dst;
}

int memcmp(const void *a, const void *b, size_t size)
{
	const uint8_t *left = a, *right = b;

	for (size_t i = 0; i < size; i++)
		if (left[i] != right[i])
			return left[i] - right[i];
	return 0;
}
