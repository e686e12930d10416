# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Each case is assembled by itself. exact.sh says what they must do.

.ifdef one
	mul t0, t0, t0
.endif

.ifdef three
	sd a2, -16(sp)
	sd a2, (a0)
	ld a2, -8(a1)
.endif

.ifdef set_up
	li a3, 10
.endif

.ifdef loop
	mv a2, a3
1:	addi a2, a2, -1
	bnez a2, 1b
.endif

# Each kind of jump goes far forward and far back. Its distance is left at zero, as clang leaves it.
.macro leap relocation, size, encoding, gap
	.reloc ., \relocation, 2f
	.insn \size, \encoding
1:	.reloc ., \relocation, 3f
	.insn \size, \encoding
	.fill \gap, 1, 0
2:	.reloc ., \relocation, 1b
	.insn \size, \encoding
3:
.endm

.ifdef jumps
	leap R_RISCV_BRANCH, 4, 0x63, 0xaa2
	leap R_RISCV_BRANCH, 4, 0x63, 0x54c
	leap R_RISCV_JAL, 4, 0x6f, 0x2aaa2
	leap R_RISCV_JAL, 4, 0x6f, 0x1554c
	leap R_RISCV_RVC_BRANCH, 2, 0xc201, 0xa6
	leap R_RISCV_RVC_BRANCH, 2, 0xc201, 0x50
	leap R_RISCV_RVC_JUMP, 2, 0xa001, 0x2a6
	leap R_RISCV_RVC_JUMP, 2, 0xa001, 0x550
.endif

.ifdef clobber
.irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	li x\n, 0x7f
.endr
.irp n, 0,8,18,31
	fmv.d.x f\n, a0
.endr
	fscsr a0
.endif

# This set-up faults unless the registers are as the manual says.
.ifdef first_values
.irp n, 1,5,6,7,8,9,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	or a2, a2, x\n
.endr
.irp n, 0,8,18,31
	fmv.x.d a3, f\n
	or a2, a2, a3
.endr
	frcsr a3
	or a2, a2, a3
	beqz a2, 1f
	unimp
1:	li a2, -524288
	not a3, a2
.irp r, a0,a1,sp
	add a4, \r, a2
	sb a2, (a4)
	add a4, \r, a3
	sb a2, (a4)
.endr
.endif

.ifdef undefined
	nop
	nop
	unimp
.endif

.ifdef null
	ld a2, 8(a2)
.endif

.ifdef endless
1:	j 1b
.endif

.ifdef call
	call elsewhere
.endif

.ifdef pool
	nop
	.word 0x12345678
.endif
