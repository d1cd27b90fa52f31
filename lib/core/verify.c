// SPDX-License-Identifier: MIT
/* The checksum of an image. */
#include "format.h"

#define CRC_POLYNOMIAL 0xedb88320U
#define CRC_BIT(crc) ((crc) >> 1 ^ ((crc)&1 ? CRC_POLYNOMIAL : 0))
#define CRC_NIBBLE(n) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(n##U))))

/* A nibble at a time: a sixteenth of the usual table, at half the speed. */
static const uint32_t crc_nibbles[16] = {
	CRC_NIBBLE(0),	CRC_NIBBLE(1),	CRC_NIBBLE(2),	CRC_NIBBLE(3),
	CRC_NIBBLE(4),	CRC_NIBBLE(5),	CRC_NIBBLE(6),	CRC_NIBBLE(7),
	CRC_NIBBLE(8),	CRC_NIBBLE(9),	CRC_NIBBLE(10), CRC_NIBBLE(11),
	CRC_NIBBLE(12), CRC_NIBBLE(13), CRC_NIBBLE(14), CRC_NIBBLE(15),
};

static uint32_t crc_add(uint32_t crc, const uint8_t *at, const uint8_t *end)
{
	while (at < end) {
		crc ^= *at++;
		crc = crc >> 4 ^ crc_nibbles[crc & 15];
		crc = crc >> 4 ^ crc_nibbles[crc & 15];
	}
	return crc;
}

uint32_t pmutab__checksum(const uint8_t *image, uint32_t size)
{
	uint32_t crc = crc_add(0xffffffff, image, image + HEADER_CHECKSUM);

	return ~crc_add(crc, image + HEADER_CHECKSUM + 4, image + size);
}

int pmutab_image_verify(const void *image, size_t size)
{
	int stated = pmutab_image_query(image, size, PMUTAB_IMAGE_SIZE);
	const uint8_t *bytes = image;

	if (stated < 0)
		return stated;
	if (pmutab__checksum(bytes, (uint32_t)stated) !=
	    format_le32(bytes + HEADER_CHECKSUM))
		return PMUTAB_ECORRUPT;
	return 0;
}
