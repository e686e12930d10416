@ SPDX-License-Identifier: MIT OR GPL-2.0-only
@ Each case is assembled by itself, for Arm state and for Thumb state. exact.sh says what they must do.
.syntax unified
.fpu neon

.ifdef one
	muls r2, r3, r2
.endif

.ifdef three
	push {r2}
	str r2, [r0]
	ldr r2, [r1, #4]
.endif

.ifdef set_up
	movs r3, #10
.endif

.ifdef loop
	mov r2, r3
1:	subs r2, #1
	bne 1b
.endif

.ifdef clobber
.irp r, r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,lr
	mov \r, #0x3c00000
.endr
.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,24,30,31
	vmov.i8 d\n, #255
.endr
	vmsr fpscr, r0
.endif

@ This set-up faults unless the registers are as the manual says.
.ifdef first_values
.irp r, r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,lr
	orr r2, r2, \r
.endr
.irp n, 0,8,15,16,31
	vmov r3, r4, d\n
	orr r2, r2, r3
	orr r2, r2, r4
.endr
	vmrs r3, fpscr
	and r3, r3, #0x3c00000
	orrs r2, r2, r3
	beq 1f
	udf #0
1:	mov r2, #524288
	rsb r2, r2, #0
	mvn r3, r2
.irp r, r0,r1,sp
	strb r2, [\r, r2]
	strb r2, [\r, r3]
.endr
.endif

.ifdef undefined
	mov r8, #1
	udf #0
.endif

.ifdef null
	ldr r2, [r2, #8]
.endif

.ifdef endless
	b .
.endif

.ifdef call
	bl elsewhere
.endif

.ifdef pool
	ldr r2, =0x12345678
.endif

@ In Thumb state this faults unless it starts on a word.
.macro load_seven
	ldr r3, 1f
	b 2f
	.balign 4
1:	.word 7
2:	cmp r3, #7
	beq 3f
	udf #0
3:
.endm

.ifdef literal
	load_seven
	nop
.endif

@ The tool puts this label after the user's text, and drops the assembler's padding that follows it.
.ifdef odd_literal
	load_seven
upmc_end_of_code:
.endif

@ Nothing here asks for any alignment.
.ifdef odd_data
	ldr r8, 1f
	b 2f
1:	.word 7
2:
	nop
	nop
.endif
