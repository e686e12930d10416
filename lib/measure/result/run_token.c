// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The kernel gives each exec 16 random bytes, which a forked child inherits with the stack. So
 * nothing need happen before a fork, and the library need not even have been loaded by then.
 */
#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/environment.h"
#include "result/run_token.h"

static uint64_t rotate(uint64_t word, unsigned int bits)
{
	return word << bits | word >> (64 - bits);
}

static void sip_rounds(uint64_t v[4], int n)
{
	while (n--) {
		v[0] += v[1];
		v[2] += v[3];
		v[1] = rotate(v[1], 13) ^ v[0];
		v[3] = rotate(v[3], 16) ^ v[2];
		v[0] = rotate(v[0], 32) + v[3];
		v[2] += v[1];
		v[1] = rotate(v[1], 17) ^ v[2];
		v[3] = rotate(v[3], 21) ^ v[0];
		v[2] = rotate(v[2], 32);
	}
}

/* SipHash-2-4 of no bytes, from which @key cannot be worked out. */
static uint64_t conceal(uint64_t key0, uint64_t key1)
{
	uint64_t v[4] = { key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d,
			  key0 ^ 0x6c7967656e657261, key1 ^ 0x7465646279746573 };

	sip_rounds(v, 2);
	v[2] ^= 0xff;
	sip_rounds(v, 4);
	return v[0] ^ v[1] ^ v[2] ^ v[3];
}

const char *upmc_run_token(char buffer[UPMC_RUN_TOKEN_SIZE])
{
	const char *given = upmc_setting(NULL, "UPMC_RUN");
	uint64_t key[2];

	if (given)
		return given;
	/* The C library makes its stack canary of these bytes, so no file may show them. */
	memcpy(key, (const void *)getauxval(AT_RANDOM), sizeof(key));
	snprintf(buffer, UPMC_RUN_TOKEN_SIZE, "%016" PRIx64,
		 conceal(le64toh(key[0]), le64toh(key[1])));
	return buffer;
}
