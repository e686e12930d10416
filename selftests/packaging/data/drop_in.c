// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <yepLibrary.h>

int main(void)
{
	return yepLibrary_Init() != YepStatusOk;
}
