// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Each case is assembled by itself. exact.sh says what they must do.

.ifdef one
	mul x8, x8, x8
.endif

.ifdef three
	str x2, [sp, #-16]!
	str x2, [x0]
	ldr x2, [x1, #-8]
.endif

.ifdef set_up
	mov x3, #10
.endif

.ifdef loop
	mov x2, x3
1:	subs x2, x2, #1
	b.ne 1b
.endif

.ifdef clobber
.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	mov x\n, #0x3c00000
.endr
.irp n, 0,8,15,31
	movi v\n\().16b, #255
.endr
	msr fpcr, x0
.endif

// This set-up faults unless the registers are as the manual says.
.ifdef first_values
.irp n, 3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	orr x2, x2, x\n
.endr
.irp n, 0,8,15,31
	mov x3, v\n\().d[1]
	orr x2, x2, x3
.endr
	mrs x3, fpcr
	orr x2, x2, x3
	cbz x2, 1f
	udf #0
1:	mov x2, #-524288
	mvn x3, x2
.irp r, x0,x1,sp
	strb w2, [\r, x2]
	strb w2, [\r, x3]
.endr
.endif

.ifdef undefined
	nop
	udf #0
.endif

.ifdef null
	ldr x2, [x2, #8]
.endif

.ifdef endless
	b .
.endif

.ifdef call
	bl elsewhere
.endif

.ifdef pool
	ldr x2, =0x123456789
.endif
