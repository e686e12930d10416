# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Each case is assembled by itself. exact.sh says what they must do.

.ifdef one
	imul %r8, %r8
.endif

.ifdef three
	push %rax
	mov %rax, (%rdi)
	mov -8(%rsi), %rax
.endif

.ifdef set_up
	mov $10, %ebx
.endif

.ifdef loop
	mov %ebx, %ecx
1:	dec %ecx
	jnz 1b
.endif

.ifdef clobber
.irp r, rax,rbx,rcx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15
	mov $-1, %\r
.endr
.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	pcmpeqd %xmm\n, %xmm\n
.endr
	# No floating-point exception stays masked, and the x87 stack fills up.
	push $0
	ldmxcsr (%rsp)
	movq %rax, %mm0
	fldcw (%rsp)
	std
.endif

# This set-up faults unless the registers are as the manual says.
.ifdef first_values
.irp r, rbx,rcx,rdx,rbp,r8,r9,r10,r11,r12,r13,r14,r15
	or %\r, %rax
.endr
.irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	por %xmm\n, %xmm0
.endr
	movq %xmm0, %rbx
	or %rbx, %rax
	pushfq
	pop %rbx
	and $0x400, %ebx
	or %rbx, %rax
	stmxcsr (%rdi)
	mov (%rdi), %ebx
	and $~0x3f, %ebx
	xor $0x1f80, %ebx
	or %rbx, %rax
	fnstenv (%rdi)
	fldcw (%rdi)
	movzwl (%rdi), %ebx
	xor $0x37f, %ebx
	or %rbx, %rax
	movzwl 8(%rdi), %ebx
	xor $0xffff, %ebx
	or %rbx, %rax
	jz 1f
	ud2
1:
.irp r, rdi,rsi,rsp
	movb $1, -524288(%\r)
	movb $1, 524287(%\r)
.endr
.endif

.ifdef undefined
	mov $0, %al
	mov $0, %bl
	ud2
.endif

.ifdef null
	mov 8(%rax), %rax
.endif

.ifdef endless
	jmp .
.endif

.ifdef call
	call elsewhere
.endif
