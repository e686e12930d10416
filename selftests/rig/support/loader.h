/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_TEST_LOADER_H
#define UPMC_TEST_LOADER_H

/*
 * Runs @fn in a child that is forked while another thread walks the loaded objects, and that so
 * inherits glibc's lock, held. Returns as reap() does; a child that hangs dies of SIGALRM.
 */
int run_with_loader_locked(int (*fn)(void));

#endif /* UPMC_TEST_LOADER_H */
