#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc asm" with this machine's assembler: what people type, and all that can go wrong. Nothing is timed.
# shellcheck disable=SC2016 # a dollar sign starts a constant
. "$UPMC_TEST_SUPPORT/tap.sh"

unknown=$PWD/helpers/unknown
cd "$tmp" || exit

# refused STATUS MESSAGE ARGUMENT...: it says so on standard error alone.
refused() {
	expected=$1 message=$2 status=0
	shift 2
	upmc asm -r 1 "$@" >out 2>err || status=$?
	contains "$(cat err)" "$message"
	equal "$status" "$expected"
	diff /dev/null out
}

# takes BYTES ARGUMENT...: it measures code of that size.
takes() {
	bytes=$1
	shift
	upmc asm -r 1 --json "$@" >out
	equal "$(jq -r '.files[0].conditions.code_bytes' out)" "$bytes"
}

# eventually COMMAND...
eventually() {
	for _ in $(seq 400); do
		if "$@"; then return; fi
		sleep 0.05
	done
	echo "never came true: $*"
	return 1
}

bad_command_lines() {
	refused 2 'expected CODE or --file'
	refused 2 'plain single quotes' "$(printf '\342\200\230')imul" %r8, "%r8$(printf '\342\200\231')"
	refused 2 'either CODE or --file' -f x nop
	refused 2 'either --init or --init-file' -i nop --init-file x nop
	refused 2 'only one of' -f - --init-file -
	refused 2 '--copies takes a number' --copies 0 nop
	refused 2 '--cpu takes one CPU' --cpu 0-1 nop
	refused 2 '--timeout takes a number and a unit' -t 5 nop
	refused 2 '--name takes' -n '' nop
}

an_unknown_architecture_is_refused() {
	fails_saying 'runs only on x86-64, arm64, RV64GC and ARMv7' "$unknown" asm nop
}

text_as_people_type_it() {
	takes 4 'imul %r8, %r8'
	takes 3 'nop; nop;nop;'
	takes 3 "$(printf '\tnop # one\r\n\r\nnop # two\rnop\r\n')"
	takes 4 '.intel_syntax noprefix; imul r8, r8'
	takes 9 'mov $3, %ecx; again: dec %ecx; jnz again'
	takes 4 'jmp 1f; ud2; 1:'
	takes 1 "nop # caf$(printf '\303\251')"
	takes 1 '.cfi_startproc; nop; .cfi_endproc'
	takes 3 'nop; .subsection 1; nop; nop'
	takes 1 --init '' nop
	takes 1 --init 'movaps 1f(%rip), %xmm0; jmp 2f; .balign 16; 1: .octa 1; 2: nop' nop
}

bad_text() {
	refused 1 'CODE:2: Error: no such instruction' "$(printf 'nop\nnopp')"
	refused 1 '--init:1: Error' --init nopp nop
	contains "$(cat err)" 'cannot assemble the set-up'
	refused 1 '.intel_syntax noprefix' 'imul r8, r8'
	refused 1 'needs a linker for "rax"' 'incq rax'
	contains "$(cat err)" '.intel_syntax noprefix'
	refused 1 'at byte 5, is not ASCII' "mov $(printf '\342\200\223')8(%rdi), %rax"
	refused 1 'no instructions' ''
	refused 1 'no instructions' '# nop'
	refused 1 'needs a linker for "memcpy"' 'call memcpy'
	refused 1 'needs a linker for ".text"' '1: movabs $1b, %rax'
	refused 1 'bytes in the section .data' 'nop; .data; .long 1'
	refused 1 'bytes in the section mine' 'nop; .section mine; nop'
	refused 1 'further messages are left out' '.rept 1000; nopp; .endr'
	refused 1 '\x1b[2J' '.error "\033[2J"'
	refused 2 '--thumb is only for ARMv7' --thumb nop
}

sizes_are_limited() {
	takes 1048576 '.fill 1048576, 1, 0x90'
	refused 1 'over the limit of 1 MiB' '.fill 1048577, 1, 0x90'
	refused 1 'over the limit of 1 MiB' '.fill 100000000000, 1, 0x90'
	refused 1 'cannot assemble the code' '.rept 2000000000; nop; .endr'
	lacks "$(cat err)" intel_syntax
	refused 1 'over the limit of 1 MiB' --file /dev/zero
	refused 2 'over the limit of 64 MiB' --copies 1000000 '.fill 100, 1, 0x90'
}

other_assemblers_and_none() {
	AS='as --defsym SIZE=5' takes 5 '.fill SIZE, 1, 0x90'
	AS=./absent refused 1 'install binutils' nop
	AS=true refused 1 'made no ELF object' nop
	AS='as --32' refused 1 'another architecture than x86-64' nop
	printf '#!/bin/sh\nsleep 1000 &\necho $! >sleeper\nwait\n' >stuck
	chmod +x stuck
	AS=./stuck refused 1 'the assembler did not finish the code within 1 s' -t 1s nop
	eventually is_gone "$(cat sleeper)"
}

machine_code_from_files() {
	printf '\115\017\257\300' >bare
	echo 'mov $1, %ecx' | as -o init.o
	echo 'xor %edx, %edx; div %ecx' | as -o code.o
	AS=./absent takes 4 --file bare
	takes 4 --file - <bare
	takes 4 --init-file init.o --file code.o
	refused 1 SIGFPE --file code.o
	echo 'imul %r8, %r8' >text.s
	refused 1 'text.s holds text' --file text.s
	refused 1 'cannot open absent' --file absent
	refused 1 'cannot read .: Is a directory' --file .
	refused 1 'no instructions' --file /dev/null
	refused 1 'a linked program' --file /bin/true
	for size in 4 64 $(($(wc -c <code.o) - 1)); do
		head -c "$size" code.o >cut.o
		refused 1 'damaged ELF file' --file cut.o
	done
}

no_temporary_files() {
	mkdir empty
	TMPDIR=$tmp/absent takes 1 nop
	(cd empty && TMPDIR=. fails upmc asm nopp && TMPDIR=. fails upmc asm -o r.json ud2)
	prints_nothing ls -A empty
}

faults_are_located() {
	refused 1 'SIGILL (Illegal instruction) at offset 2 of the code, in copy 1' 'nop; nop; ud2'
	refused 1 'SIGSEGV (Segmentation fault) at offset 0 of the code, in copy 1, for the address 0x8' 'mov 8(%rax), %rax'
	refused 1 'at offset 1 of the set-up' --init 'nop; ud2' nop
	refused 1 'SIGTRAP (Trace/breakpoint trap) at offset 1 of' 'nop; int3'
	refused 1 'SIGSEGV (Segmentation fault) at offset 0' hlt
	lacks "$(cat err)" address
	refused 1 'in copy 129, for the address' 'mov (%rdi), %al; add $4096, %rdi'
	refused 1 'at offset 2 of the code' 'xor %esp, %esp; push %rax'
	refused 1 'at 0x0, outside the code; it must run on to its end' ret
}

system_calls() {
	refused 1 'the code ended its process, with the status 0' 'mov $60, %eax; xor %edi, %edi; syscall'
	refused 1 'the set-up ended its process, with the status 3' -i 'mov $231, %eax; mov $3, %edi; syscall' nop
	refused 1 'died of signal 15' 'mov $39, %eax; syscall; mov %eax, %edi; mov $15, %esi; mov $62, %eax; syscall'
	refused 1 'starts a process' --copies 1 'mov $57, %eax; syscall'
	# What it writes to standard output does not get into the JSON.
	takes 7 -i 'mov $1, %edi; mov $1, %edx' 'mov $1, %eax; syscall'
}

is_gone() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

has_child() {
	child=$(cat "/proc/$1/task/$1/children")
	child=${child% }
	[ -n "$child" ]
}

endless_loops_end() {
	refused 1 'the code did not finish within 1 s' -t 1s 'jmp .'
	refused 1 'the set-up did not finish' -t 1s --init 'jmp .' nop
	printf '\353\376' >loop
	for signal in TERM KILL; do
		upmc asm -t 1h --file loop &
		eventually has_child $!
		kill -s "$signal" $!
		eventually is_gone "$child"
	done
}

odd_parents() {
	env --ignore-signal=CHLD --block-signal=ILL upmc asm ud2 2>&1 | grep 'at offset 0'
	upmc asm -r 1 -o closed.json nop <&- 2>&-
	test -s closed.json
}

results_are_the_usual_ones() {
	upmc asm -r 4 --cpu 0 --copies 300 -e 'faults = page-faults + 1' -l commit=abc -n mul -o old.json --csv 'imul %r8, %r8' >shown
	upmc report --csv old.json | diff - shown
	equal "$(jq -c '[.labels.commit, .conditions.copies, .benchmarks[].name, (.benchmarks[0].metrics[0].counts | length)]' old.json)" \
		'["abc","300","mul",20]'
	equal "$(upmc report --json old.json | jq '.rows[] | select(.metric == "faults").median == 1')" true
	upmc asm -r 4 -e page-faults -n mul -o - nop >new.json 2>table
	grep '^mul ' table
	upmc diff -m page-faults old.json new.json | grep '^mul '
	refused 1 'the nearest name is "cycles"' -e cycels nop
	refused 1 'cannot run on CPU 8000' --cpu 8000 nop
	refused 1 'cannot write into' -o /dev/null/x.json nop
}

# Each copy drops a page of the scratch buffer, and then writes to it.
events_are_those_of_one_copy() {
	upmc asm -r 3 --json -e page-faults -i 'mov $4096, %esi; mov $4, %edx' 'mov $28, %eax; syscall; movb $1, (%rdi)' >out
	equal "$(jq '.rows[] | select(.metric == "page-faults").median == 1' out)" true
}

text_stays_text() {
	code=$(printf '  nop\r\n1:\n\tnop # "<b>|\033[2J\n')
	equal "$(upmc asm -r 1 --json "$code" | jq -r '.rows[0].name')" "$(printf 'nop; 1: nop # "<b>|\033[2J')"
	contains "$(upmc asm -r 1 "$code")" '# "<b>|\x1b[2J'
	contains "$(upmc asm -r 1 --markdown "$code")" '| `nop; 1: nop # "<b>\|\x1b[2J` |'
	contains "$(upmc asm -r 1 --csv -n '=1+1' nop)" ",\"'=1+1\","
	long="nop #x$(yes "$(printf '\303\251')" | head -n 200 | tr -d '\n')"
	equal "$(upmc asm -r 1 --json "nop;$long" | jq -r '.rows[0].name[-4:]')" "$(printf '\303\251')..."
	equal "$(upmc asm -r 1 --json "nop; $long" | jq -r '.rows[0].name[-4:]')" "$(printf '\303\251')..."
}

check bad_command_lines bad_command_lines
check an_unknown_architecture_is_refused an_unknown_architecture_is_refused
for name in text_as_people_type_it bad_text sizes_are_limited other_assemblers_and_none machine_code_from_files \
	no_temporary_files faults_are_located system_calls endless_loops_end odd_parents results_are_the_usual_ones \
	events_are_those_of_one_copy text_stays_text; do
	if [ "$(uname -m)" = x86_64 ]; then check $name $name; else skip $name 'it is written for x86-64'; fi
done
finish
