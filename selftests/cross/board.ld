/* SPDX-License-Identifier: MIT */
/*
 * Memory on every emulated board. The command line defines board_rom,
 * board_rom_size, board_ram and board_ram_size. The stack lies below the data,
 * so that it overflows into a fault and not into a test's variables.
 */
ENTRY(board_entry)

SECTIONS
{
	.text board_rom : {
		KEEP(*(.board_start))
		*(.text .text.* .rodata .rodata.* .srodata .srodata.*)
	}
	.ARM.exidx : { *(.ARM.exidx*) }
	board_data_load = ALIGN(16);

	board_stack = (board_ram + board_ram_size - SIZEOF(.data)) & ~15;
	/* .bss is copied from flash with .data, so one step sets up both. */
	.data board_stack : AT(board_data_load) {
		board_data = .;
		LONG(0)
		*(.data .data.* .sdata .sdata.*)
		*(.bss .bss.* .sbss .sbss.* COMMON)
		board_data_end = .;
	}

	/DISCARD/ : { *(.eh_frame .note.*) }
}

ASSERT(board_data_load + SIZEOF(.data) <= board_rom + board_rom_size,
       "the program does not fit the board's flash")
ASSERT(SIZEOF(.data) + 1024 <= board_ram_size,
       "the program's variables do not fit the board's RAM")
