/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The keeper is a process between the tool and the command, which lives for one execution. It times
 * the command, and adopts its orphans, so it knows exactly which are left. And it is in the command's
 * process group, so a signal that it has received too has reached the command without the tool.
 */
#ifndef UPMC_TOOL_RUN_KEEPER_H
#define UPMC_TOOL_RUN_KEEPER_H

#include "run/launch.h"

/* The tool and the keeper send each other these, over a socket. */
struct note {
	enum {
		NOTE_SIGNAL, /* from the tool: it has received the signal @number */
		NOTE_END, /* likewise, and now all of the command must end */
		NOTE_PAUSED, /* from the keeper: the shell has started */
		NOTE_GO, /* from the tool: let it go on */
		NOTE_STOPPED, /* from the keeper: the signal @number has stopped the command */
	} kind;
	int number;
};

/* This is in memory that they share. */
struct keeping {
	struct start start;
	volatile bool stopped; /* the command is stopped now */
	bool ended; /* @ending is complete */
	struct ending ending;
};

void send_note(int socket, int kind, int number);

/* Makes the keeper of a new child of @tool. */
void keep(const struct launch *launch, struct keeping *keeping, int socket, pid_t tool)
	__attribute__((noreturn));

#endif /* UPMC_TOOL_RUN_KEEPER_H */
